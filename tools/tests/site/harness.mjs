// A server that has the site under a path prefix, and Chromium to read it.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { delimiter, extname, join } from "node:path";

/** @type {typeof import("../../lint/node_modules/playwright-core")} */
const { chromium } = createRequire(new URL("../../lint/", import.meta.url))("playwright-core");

/** @typedef {import("../../lint/node_modules/playwright-core").Page} Page */
/** @typedef {import("../../lint/node_modules/playwright-core").BrowserContextOptions} Options */

const PREFIX = "/some/deep/prefix/";

/** There is none for WebAssembly, as on some hosts. @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

const FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/** @param {string} site its folder */
export async function start(site) {
  const candidates = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = candidates.find(existsSync);
  assert(executablePath, "there is no chromium on the path");
  const browser = await chromium.launch({ executablePath, args: FLAGS });

  const server = createServer(async (request, response) => {
    const path = new URL(request.url ?? "", "http://localhost").pathname.replace(/\/$/, "/index.html");
    const body = path.startsWith(PREFIX) && (await readFile(join(site, path.slice(PREFIX.length))).catch(() => {}));
    const type = TYPES[extname(path)] ?? "application/octet-stream";
    response.writeHead(body ? 200 : 404, { "content-type": type, "cache-control": "max-age=600" }).end(body || "");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const base = `http://127.0.0.1:${port}${PREFIX}`;

  /**
   * Opens a page for `use`, and fails if it has an error or asks for anything outside the site.
   * @param {string} path @param {(page: Page, requests: string[]) => Promise<unknown>} use @param {Options} [options]
   */
  async function visit(path, use, options) {
    const page = await browser.newPage(options);
    /** @type {string[][]} */
    const [requests, faults] = [[], []];
    page.on("request", (request) => requests.push(request.url()));
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    try {
      await page.goto(base + path);
      await use(page, requests);
    } finally {
      await page.close();
    }
    assert.deepEqual([...faults, ...requests.filter((url) => !url.startsWith(base))], []);
  }

  async function stop() {
    await browser.close();
    server.close();
  }

  return { base, visit, stop };
}
