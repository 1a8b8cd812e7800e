// Shows what a cross-reference leads to, while the pointer or the focus is on it.

import { element, load, once } from "./dom.js";

/** Milliseconds, so that passing over a link shows nothing and the pointer can reach the card. */
const DELAY = 200;
/** Pixels between the card and its link or the window's edge. */
const GAP = 8;

const card = element("aside", { id: "preview", role: "tooltip", hidden: true });
/** @type {Map<string, () => Promise<Document>>} */
const pages = new Map([[location.pathname, async () => document]]);
/** @type {HTMLAnchorElement | undefined} */
let current;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;

/** A clause's text, a production, or the title and opening of a page. @param {HTMLAnchorElement} link */
async function excerpt({ pathname, hash, href }) {
  const parse = async () => new DOMParser().parseFromString(await (await load(href)).text(), "text/html");
  const fetched = pages.get(pathname) ?? once(parse);
  pages.set(pathname, fetched);
  const page = await fetched();
  const target = page.getElementById(decodeURIComponent(hash.slice(1)));
  const title = page.querySelector("main h1")?.textContent ?? "";
  const isProduction = target?.matches(".production");
  const kind = isProduction ? "grammar" : `${target?.id} ${target?.querySelector(".category")?.textContent}`;
  const blocks = target
    ? [...target.querySelectorAll(":scope > :is(p, ul, ol, pre, .table-wrapper)")]
    : [...page.querySelectorAll("main p")].slice(0, 1);
  const copies =
    target && isProduction
      ? [element("pre", { className: "grammar" }, document.importNode(target, true))]
      : blocks.map((block) => document.importNode(block, true));
  for (const named of copies.flatMap((copy) => [...copy.querySelectorAll("[id]")])) named.removeAttribute("id");
  for (const inner of copies.flatMap((copy) => [...copy.querySelectorAll("a")])) {
    inner.href = new URL(inner.getAttribute("href") ?? "", href).href;
  }
  return [element("header", {}, element("b", {}, target ? kind : title), target ? title : ""), ...copies];
}

/** @param {HTMLAnchorElement} link */
async function show(link) {
  // The link itself still works if its page cannot be fetched.
  const contents = await excerpt(link).catch(() => {});
  if (!contents || link !== current) return;
  card.replaceChildren(...contents);
  card.hidden = false;
  link.setAttribute("aria-describedby", card.id);
  const { left, top, bottom } = link.getBoundingClientRect();
  const fitsBelow = bottom + card.offsetHeight + 2 * GAP < innerHeight || top < innerHeight / 2;
  const widest = document.documentElement.clientWidth - card.offsetWidth - GAP;
  card.style.left = `${Math.max(GAP, Math.min(left - 2 * GAP, widest))}px`;
  card.style.top = `${scrollY + (fitsBelow ? bottom + GAP : top - card.offsetHeight - GAP)}px`;
}

/** @param {HTMLAnchorElement} [link] @param {number} [delay] */
function moveTo(link, delay = DELAY) {
  clearTimeout(timer);
  if (link && link === current) return;
  timer = setTimeout(() => {
    current?.removeAttribute("aria-describedby");
    card.hidden = true;
    current = link;
    if (link) show(link);
  }, delay);
}

/** @param {Event} event */
function follow(event) {
  if (!(event.target instanceof Element)) return;
  if (event instanceof PointerEvent && event.pointerType === "touch") return;
  const link = event.target.closest("a.reference");
  if (card.contains(event.target)) clearTimeout(timer);
  else moveTo(link instanceof HTMLAnchorElement ? link : undefined);
}

export function startPreviews() {
  document.body.append(card);
  addEventListener("pointerover", follow);
  addEventListener("focusin", follow);
  addEventListener("hashchange", () => moveTo(undefined, 0));
  addEventListener("keydown", (event) => event.key === "Escape" && moveTo(undefined, 0));
}
