// Making and finding elements. Text only ever becomes a text node, so it cannot become markup.

/** @typedef {{ text: string, class: string, path?: string }} Piece */

/** The root of the site, wherever it is served. */
export const root = new URL("../", import.meta.url);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

/** @param {string} label @param {() => void} onclick */
export function button(label, onclick, className = "") {
  return element("button", { type: "button", onclick, className }, label);
}

/**
 * The element that a page must have.
 * @template {Element} Kind
 * @param {ParentNode} parent @param {string} selector @param {new () => Kind} kind
 */
export function find(parent, selector, kind) {
  const found = parent.querySelector(selector);
  if (found instanceof kind) return found;
  throw new Error(`the page has no ${selector}`);
}

/** @param {Piece[]} pieces */
export function drawn(pieces) {
  const fragment = document.createDocumentFragment();
  for (const { text, class: className, path } of pieces) {
    if (path) {
      const href = new URL(path, root).href;
      fragment.append(element("a", { href, className: `reference ${className}` }, text));
    } else {
      fragment.append(className ? element("span", { className }, text) : text);
    }
  }
  return fragment;
}

/** Fetches a file of the site. @param {string | URL} path */
export async function load(path) {
  const response = await fetch(new URL(path, root));
  if (!response.ok) throw new Error(`cannot load ${response.url}: status ${response.status}`);
  return response;
}

/**
 * Keeps what `make` gives, unless it fails.
 * @template Result
 * @param {() => Promise<Result>} make
 */
export function once(make) {
  /** @type {Promise<Result> | undefined} */
  let kept;
  return () =>
    (kept ??= make().catch((error) => {
      kept = undefined;
      throw error;
    }));
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * The address of a page with settings. They follow the `#`, so no server sees them.
 * @param {string} page @param {Record<string, string> | string[][]} settings
 */
export function linkTo(page, settings) {
  return new URL(`${page}#${new URLSearchParams(settings)}`, root).href;
}

/** Calls `apply` with the settings in this page's address, now and when it changes. @param {(settings: URLSearchParams) => void} apply */
export function followSettings(apply) {
  const follow = () => apply(new URLSearchParams(location.hash.slice(1)));
  addEventListener("hashchange", follow);
  follow();
}
