// The site in Chromium. browser.rs builds it, writes what each example must give, and runs this.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";

import { start } from "./harness.mjs";

/** @typedef {import("./harness.mjs").Page} Page */
/** @typedef {{ source: string, printed?: string, diagnostics: string, status: string }} Outcome */

const folder = join(import.meta.dirname, "../../../target");
const { base, visit, stop } = await start(join(folder, "book"));
after(stop);

const FLOATS = "language/03-12-floating-point.html";
const ENDLESS = "fn main() {\n    @dbg(1);\n    let mut n = 0;\n    loop { n = 1 - n; }\n}\n";

/** @param {string} code */
const shared = (code, language = "rue") => `playground.html#${new URLSearchParams({ language, code })}`;

/** Waits until `selector` has text that matches. @param {Page} page @param {string} selector @param {string | RegExp} hasText */
const shows = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

/** @param {Page} page @param {string} name */
const press = (page, name) => page.getByRole("button", { name, exact: true }).first().click();

/**
 * In the browser: gives the examples of the page at `url` their buttons, presses each Run and each Fix,
 * and notes what is shown. The page is fetched and not opened, so that all share one module and none is laid out.
 * @param {string} url
 */
async function runEveryExample(url) {
  const page = new DOMParser().parseFromString(await (await fetch(url)).text(), "text/html");
  const main = page.querySelector("#can-run") && page.querySelector("script[type=module]")?.getAttribute("src");
  if (!main) throw new Error(`${url} would not run anything`);
  const { enliven } = await import(new URL("example.js", new URL(main, url)).href);
  const outcomes = [];
  for (const figure of page.querySelectorAll("figure.example")) {
    enliven(document.adoptNode(figure));
    const text = (/** @type {string} */ selector) => figure.querySelector(selector)?.textContent ?? "";
    const buttons = [...figure.querySelectorAll("button")];
    if (!buttons.some((button) => button.textContent === "Edit")) throw new Error(`${figure.id} has no Edit`);
    for (const button of buttons.filter((button) => button.textContent !== "Edit").reverse()) {
      button.click();
      const watch = { attributeFilter: ["aria-busy"], subtree: true };
      await new Promise((resolve) => new MutationObserver(resolve).observe(figure, watch));
      const [source, printed, diagnostics, status] = [".code pre", ".printed", ".diagnostics", ".output p"].map(text);
      outcomes.push({ source, printed, diagnostics, status });
    }
  }
  return outcomes;
}

test("every example gives what the native interpreter and the stored cases give", (context) =>
  visit("", async (page) => {
    /** @type {Record<string, Outcome[]>} */
    const expected = JSON.parse(readFileSync(join(folder, "book-examples.json"), "utf8"));
    let [programs, operations] = [0, 0];
    for (const [path, outcomes] of Object.entries(expected)) {
      const seen = await page.evaluate(runEveryExample, base + path);
      assert.equal(seen.length, outcomes.length, path);
      for (const [index, outcome] of outcomes.entries()) {
        // A native program that traps writes one line. The page adds the place and the clause.
        const { diagnostics, printed } = seen[index];
        if (outcome.status.startsWith("trapped")) seen[index].diagnostics = diagnostics.split("\n")[0];
        assert.deepEqual(seen[index], { printed, ...outcome }, `${path}, number ${index + 1}:\n${JSON.stringify(seen[index])}`);
        if (outcome.printed === undefined) operations += parseInt(outcome.status);
        else programs += 1;
      }
    }
    context.diagnostic(`${programs} programs and ${operations} operation cases`);
    assert(programs > 1000 && operations > 2000);
  }));

test("the module is small, and loads only on first use", (context) =>
  visit(FLOATS, async (page, requests) => {
    const size = gzipSync(readFileSync(join(folder, "book/scripts/binade_playground.wasm"))).length;
    context.diagnostic(`${size} bytes compressed`);
    assert(size < 1_500_000);
    const loads = () => requests.filter((url) => url.endsWith(".wasm")).length;
    await page.waitForLoadState("networkidle");
    await page.goto(`${base}playground.html`, { waitUntil: "networkidle" });
    assert.equal(loads(), 0);
    await page.goBack();
    await press(page, "Run");
    await shows(page, ".output p", "exit status 0");
    await press(page, "Edit");
    await page.locator(".editor .keyword").first().waitFor();
    assert.equal(loads(), 1);
  }));

test("an edit gives E0206, whose links lead to its clause and its page", () =>
  visit("guides/learning.html", async (page) => {
    const example = page.locator(".example[data-language=rue]").first();
    await example.getByRole("button", { name: "Edit" }).click();
    const editor = example.getByRole("textbox");
    const original = await editor.inputValue();
    await editor.fill(original.replace("@dbg(large + 2.0);", "let wide: f64 = 2.0; @dbg(large + wide);"));
    await editor.press("Control+Enter");
    await shows(page, ".diagnostics", "error: [E0206]: type mismatch");
    assert.equal(await example.getByRole("link", { name: "E0206" }).first().getAttribute("href"), `${base}errors/E0206.html`);
    await example.getByRole("link", { name: "3.12:13" }).click();
    await page.waitForURL(`${base}${FLOATS}#3.12:13`);
    await shows(page, ".clause:target", "must not be the two operands");
  }));

test("a clause shows its category, its errors, the clauses that cite it and its cases", () =>
  visit(`${FLOATS}#3.12:13`, async (page) => {
    await shows(page, ".clause:target > header", /3\.12:13 legality rule E0206.* \d+ cases/s);
    await page.locator(".clause:target .citers summary").click();
    await page.locator(".clause:target .citers a").first().click();
    await shows(page, ".clause:target > :not(header) a", /^3\.12:13$/);
    await page.goBack();
    await page.locator(".clause:target .cases summary").click();
    await page.locator(".clause:target .cases a[href*='cases/']").first().click();
    await shows(page, "figure:target figcaption", "3.12:13");
  }));

test("a broken clause leads to the results, and a mark there to its witness and its command", () =>
  visit(`${FLOATS}#3.12:21a`, async (page) => {
    await page.locator(".clause:target a.broken").click();
    await page.locator("tr:target .failed a").first().click();
    await shows(page, ".witness:target", /^\s*3\.12:21a.*expected:.*actual:/s);
    await shows(page, ".run[open] > pre", "cargo conformance run --cc 'gcc -O2 -mfma'");
  }));

test("an endless loop can be stopped, and endless output stops itself", () =>
  visit(shared(ENDLESS), async (page) => {
    await press(page, "Run");
    await shows(page, ".printed", "1");
    await press(page, "Stop");
    await shows(page, ".output p", /^stopped$/);
    await page.locator(".editor textarea").fill("fn main() { loop { @dbg(7); } }");
    await press(page, "Run");
    await shows(page, ".output p", "at most 10,000 lines");
    assert.equal(await page.locator(".printed").textContent(), "7\n".repeat(10_000));
  }));

test("markup in a program, its output, an error, the REPL, a search or a link stays text", async () => {
  const markup = "</textarea></pre><script>document.title=0</script><img src=x onerror=alert(1)>";
  const stays = async (/** @type {Page} */ page, /** @type {string} */ selector) => {
    await shows(page, selector, markup);
    assert.equal(await page.locator(":is(main, dialog) :is(script, img)").count(), 0);
    assert.match(await page.title(), /Binade/);
  };
  await visit(shared(`fn main() {\n    @dbg("${markup}");\n}\n`), async (page) => {
    await stays(page, ".code .string");
    assert.equal(await page.locator(".output").count(), 0, "a shared program waits to be run");
    await press(page, "Run");
    await stays(page, ".printed");
    await page.goto(base + shared(`fn main() {\n    @panic("${markup}");\n}\n`));
    await press(page, "Run");
    await stays(page, ".diagnostics");
    await page.goto(base + shared(markup, "ops"));
    await press(page, "Run");
    await stays(page, ".printed");
    await page.goto(`${base}playground.html#${new URLSearchParams({ enter: `@dbg("${markup}")` })}`);
    await stays(page, "#repl pre b");
    await shows(page, "#repl pre", /\n<\/textarea>/);
    await press(page, "Search");
    await page.keyboard.insertText(markup);
    await shows(page, "#finder p", "0 found");
  });
});

test("a shared link brings back the program and its settings", () =>
  visit("playground.html", async (page) => {
    const source = '// π & 100% #1 + 2\nfn main() {\n    let zero = 0.0;\n    @dbg(@total_cmp(zero / zero, zero));\n}\n';
    await page.locator(".editor textarea").fill(source);
    await press(page, "Run");
    await shows(page, ".printed", /^-1\n$/);
    await page.locator("[name=target]").selectOption("aarch64");
    await press(page, "Share");
    const link = await page.locator("[name=link]").inputValue();
    await visit(link.slice(base.length), async (other) => {
      assert.equal(await other.locator(".editor textarea").inputValue(), source);
      await press(other, "Run");
      await shows(other, ".printed", /^1\n$/);
    });
  }));

test("a wrong or malformed operation case is marked", () =>
  visit(shared("add f16 up 2048 1 => 2048 inexact\nadd f17 up 1 1\nneg f32 up 1\n", "ops"), async (page) => {
    await press(page, "Run");
    await shows(page, ".output p", "1 not as stated, 1 refused, 1 answered");
    await shows(page, ".printed", "2050 inexact, not 2048 inexact");
  }));

test("the REPL keeps its bindings, even after a stop", () =>
  visit("playground.html", async (page) => {
    const enter = async (/** @type {string} */ entry) => {
      await shows(page, "#repl button", "Enter");
      await page.locator("#repl textarea").pressSequentially(`${entry}\n`);
    };
    await enter("let tenth = 0.1");
    await enter("fn twice(x: f64) -> f64 {");
    await enter("x + x }");
    await enter('println("spinning"); let mut n = 0; loop { n = 1 - n; }');
    await shows(page, "#repl pre", /\nspinning\n/);
    await page.keyboard.press("Escape");
    await enter("tenth + twice(tenth)");
    await shows(page, "#repl pre", /stopped\n.*\n.*0\.30000000000000004/);
  }));

test("each transcript in the manual is what its link gives", () =>
  visit("repl.html", async (page) => {
    const transcripts = await page.locator("code.language-repl").allTextContents();
    const links = await page.locator(".try a").evaluateAll((links) => links.map((link) => link.getAttribute("href")));
    assert(transcripts.length >= 5);
    for (const [index, transcript] of transcripts.entries()) {
      // A line of three points stands for lines that are left out.
      const parts = transcript.split("...\n").map((part) => RegExp.escape(part));
      await page.goto("about:blank");
      await page.goto(links[index] ?? "");
      await shows(page, "#repl pre", new RegExp(`^${parts.join("[^]*")}$`));
    }
  }, { viewport: { width: 717, height: 700 } })); // The REPL then has 80 columns.

test("the inspector reads a value, flips a bit and steps, in every format", () =>
  visit("inspector.html#format=f16&value=0.1", async (page) => {
    await shows(page, ".facts", "0.0999755859375");
    await page.getByRole("button", { name: "bit 15," }).focus();
    for (const key of ["ArrowRight", "Space"]) await page.keyboard.press(key);
    await shows(page, ".facts", "0x6e66");
    await page.getByRole("button", { name: "next up" }).click();
    await shows(page, ".facts", /exactly6556/);
    await page.locator("[name=value]").fill("one");
    await page.locator(".note.error").waitFor();

    await page.locator("[name=value]").fill("2");
    const formats = await page.locator("[name=format] option").allTextContents();
    assert.deepEqual(["f4e2m1fn", "f80", "f512", "d32bid", "d128dpd", "ddgcc", "ddqd", "e8m0"].filter((name) => !formats.includes(name)), []);
    for (const format of formats) {
      await page.locator("[name=format]").selectOption(format);
      await page.waitForURL(new RegExp(`format=${format}&`));
      assert.match(await page.locator(".facts").innerText(), /exactly\s+2(\.0)?\b/, format);
    }

    // 1 + 2^-60, whose low half then changes sign; and the 7.50 of 16:4, whose last digit is 0.
    await page.goto(`${base}inspector.html#format=ddqd&value=(1,0x1p-60)`);
    await page.getByRole("button", { name: "bit 63, low sign" }).click();
    await shows(page, ".facts", /0x3ff0000000000000bc30000000000000.*0\.999999999999999999132638262011596452794037759304046630859375/);
    await page.goto(`${base}inspector.html#format=d64dpd&value=-7.50`);
    await shows(page, ".facts", "0xa2300000000003d0");
    await page.getByRole("button", { name: "bit 0," }).click();
    await shows(page, ".facts", "exactly-7.51");
  }));

test("by keyboard alone: search, preview, run, and the sidebar", () =>
  visit("", async (page) => {
    for (const [query, path] of [
      ["e0206", "errors/E0206.html"],
      ["fma", "#14.1:6"],
      ["FAIL 3.12:21a/rounded-once-f64", "#3.12:21a"],
      ["underflow gradual", "(#12:9|#3.12:23a)"],
      ["3.12:2", `${FLOATS}#3.12:2`],
      ["3.12:22", `${FLOATS}#3.12:22`],
    ]) {
      await page.keyboard.press("/");
      await page.keyboard.type(`${query}\n`);
      await page.waitForURL(new RegExp(`${path}$`));
    }
    const tabTo = async (/** @type {string} */ text) => {
      for (let presses = 0; (await page.evaluate(() => document.activeElement?.textContent)) !== text; presses++) {
        assert(presses < 20, `Tab does not reach ${text}`);
        await page.keyboard.press("Tab");
      }
    };
    await tabTo("§8.3");
    await shows(page, "#preview", "8.3 Division by zero");
    await page.keyboard.press("Escape");
    await page.locator("#preview").waitFor({ state: "hidden" });
    await tabTo("Run");
    await page.keyboard.press("Enter");
    await shows(page, ".clause:target .printed", "-inf");
    await page.locator("#mdbook-sidebar-toggle").press("Enter");
    await page.locator("#mdbook-sidebar").waitFor({ state: "hidden" });
  }));

test("pointing at a reference, an operation or a name in the grammar shows its definition", () =>
  visit("", async (page) => {
    await page.getByRole("link", { name: "3.12:21" }).hover();
    await shows(page, "#preview", "Float arithmetic never traps");
    await page.goto(`${base}guides/library.html`);
    await page.locator(".example a", { hasText: "div" }).hover();
    await shows(page, "#preview", /14\.1:4.*the quotient/s);
    await page.goto(`${base}appendices/A-grammar.html`);
    await page.locator("#grammar-literal a", { hasText: "float_literal" }).hover();
    await shows(page, "#preview", "float_literal = digits");
  }));

test("no page is wider than a phone", () =>
  visit("", async (page) => {
    for (const path of ["", FLOATS, "arithmetic/11-formats.html", "playground.html", "inspector.html", "results.html"]) {
      await page.goto(base + path);
      assert(await page.locator(".content").evaluate((content) => content.scrollWidth <= content.clientWidth), path);
    }
  }, { viewport: { width: 360, height: 700 } }));
