// Finds a clause, an error or a page by its id or its words, in the index of tools/src/book/search.rs.

import { button, element, find, load, messageOf, once, root } from "./dom.js";

/** @typedef {{ id: string, title: string, url: string, text: string, names: string, operations: string[] }} Entry */

const RESULTS_SHOWN = 40;
/** The characters of an entry's text that are shown, and those of them before the first match. */
const [SNIPPET, LEAD] = [190, 50];

/** What the book calls things that have other names elsewhere. @type {[RegExp, string][]} */
const SYNONYMS = [
  [/banker'?s rounding|round half (to )?even/, "12:2"],
  [/\bdecimal(32|64|128)\b/, "d$1bid"],
  [/\bdenormals?\b/, "subnormal"],
  [/\bfma\b/, "mul_add"],
  [/\bfmod\b/, "truncated_remainder"],
  [/half precision/, "binary16"],
  [/\bldexp\b/, "scale_b"],
  [/\bmantissa\b/, "fraction"],
  [/\bnextafter\b/, "next_up"],
  [/\brint\b/, "round_to_integral"],
  [/signalling/, "signaling"],
];

/** What to look for. An id is picked out of a line that is pasted from a diagnostic or a report. @param {string} typed */
function queryOf(typed) {
  const plain = typed.toLowerCase().replace(/^\s*§/, "").trim();
  const text = SYNONYMS.reduce((text, [theirs, ours]) => text.replace(theirs, ours), plain);
  return text.match(/\be\d{4}\b|\b(\d+|[a-z])(\.\d+[a-z]?)?:\d+[a-z]?\b/)?.[0] ?? text;
}

/** @type {() => Promise<Entry[]>} */
const index = once(async () => (await load("search.json")).json());

/** A pattern for words that begin as `word` does, less a common ending. @param {string} word */
function patternFor(word) {
  const stem = word.replace(/(?<=[a-z]{3}[^s])(ing|ed|es|s)$/, "").replace(/[^\w\s]/g, "\\$&");
  return /^\w/.test(word) ? `(?<![a-z])${stem}` : stem;
}

/** How well an entry suits a query, or 0. @param {Entry} entry @param {string} query @param {RegExp[]} patterns */
function score({ id, title, text, names, operations }, query, patterns) {
  const name = id.toLowerCase();
  if (name === query) return 3000;
  if (operations.includes(query)) return 2500;
  if (/\d/.test(query) && name.startsWith(query)) return 2000;
  let total = `${text} ${names}`.toLowerCase().includes(query) ? 5 * patterns.length : 0;
  for (const pattern of patterns) {
    const [inTitle, inText, inNames] = [`${id} ${title}`, text, names].map((part) => part.match(pattern)?.length ?? 0);
    if (inTitle + inText + inNames === 0) return 0;
    // A clause has the title of its whole section. A rule names its subject early.
    const isEarly = inText > 0 && text.search(pattern) < 2 * LEAD;
    total += (inTitle > 0 ? (id.includes(":") ? 2 : 8) : 0) + Math.min(inText + inNames, 3) + (isEarly ? 3 : 0);
  }
  return total + (id.includes(":") ? 1 : 0);
}

/** @param {string} text @param {string} query @param {RegExp} pattern for any of its words, with one group */
function snippet(text, query, pattern) {
  const first = Math.max(text.toLowerCase().indexOf(query), text.search(pattern));
  const start = first > SNIPPET - LEAD ? text.indexOf(" ", first - LEAD) + 1 : 0;
  const shown = `${start ? "…" : ""}${text.slice(start, start + SNIPPET)}${text.length > start + SNIPPET ? "…" : ""}`;
  return shown.split(pattern).map((part, index) => (index % 2 ? element("mark", {}, part) : part));
}

/** @param {string} query @param {Entry[]} entries */
function search(query, entries) {
  const sources = query.split(/\s+/).map(patternFor);
  const patterns = sources.map((source) => new RegExp(source, "gi"));
  const any = new RegExp(`(${sources.join("|")})`, "i");
  const found = entries
    .map((entry) => ({ entry, score: score(entry, query, patterns) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
  const links = found.slice(0, RESULTS_SHOWN).map(({ entry: { id, title, url, text } }) => {
    const heading = element("b", {}, element("code", {}, id), ` ${title}`);
    return element("a", { href: new URL(url, root).href }, heading, ...snippet(text, query, any));
  });
  return { links, total: found.length };
}

export function startSearch() {
  const label = "A clause such as 3.12:7, an error code, an operation, or words";
  const input = element("input", { type: "search", placeholder: label, ariaLabel: label, spellcheck: false });
  const status = element("p", { role: "status" });
  const results = element("nav", { ariaLabel: "Results" });
  const dialog = element("dialog", { id: "finder", ariaLabel: "Search" }, input, status, results);

  async function update() {
    try {
      const entries = await index();
      const query = queryOf(input.value);
      const { links, total } = query ? search(query, entries) : { links: [], total: 0 };
      results.replaceChildren(...links);
      status.textContent = query && `${total} found${total > links.length ? `; the best ${links.length}` : ""}`;
    } catch (error) {
      status.textContent = messageOf(error);
    }
  }

  function open() {
    dialog.showModal();
    input.select();
    update();
  }

  input.oninput = update;
  dialog.onclick = ({ target }) => target !== input && dialog.close();
  dialog.onkeydown = (event) => {
    const stops = [input, ...results.querySelectorAll("a")];
    const place = stops.findIndex((stop) => stop === event.target);
    event.stopPropagation();
    if (event.key === "Enter" && place === 0) update().then(() => results.querySelector("a")?.click());
    else if (event.key === "ArrowDown") stops[place + 1]?.focus();
    else if (event.key === "ArrowUp") stops[place - 1]?.focus();
    else if (event.key === "Escape") dialog.close();
    else return;
    event.preventDefault();
  };
  addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof Element && event.target.matches("input, textarea, select");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !["/", "s"].includes(event.key)) return;
    event.preventDefault();
    open();
  });

  const opener = button("Search", open, "search");
  opener.append(element("kbd", { ariaHidden: "true" }, "/"));
  opener.ariaKeyShortcuts = "/";
  find(document, ".right-buttons", HTMLElement).append(opener);
  document.body.append(dialog);
}
