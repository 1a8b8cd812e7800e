// A listing that can be edited: a text area with clear text, laid over the highlighted code.

import { drawn, element, find } from "./dom.js";
import { Engine } from "./engine.js";

/** A worker of its own, so that a running program does not hold up the colours. */
const highlighter = new Engine();

/** Milliseconds to wait for colours before showing plain text. Without a wait, typing flickers. */
const PATIENCE = 60;

export class Editor {
  #code;
  #listing;
  /** @type {HTMLTextAreaElement | undefined} */
  #area;
  #isAsking = false;

  /** @param {HTMLElement} figure @param {() => void} run */
  constructor(figure, run) {
    this.#code = find(figure, ".code", HTMLElement);
    this.#listing = find(figure, "pre", HTMLElement);
    this.language = figure.dataset.language ?? "rue";
    this.run = run;
  }

  get source() {
    return this.#area?.value ?? this.#listing.textContent;
  }

  set source(source) {
    this.open().value = source;
    this.#listing.textContent = this.source;
    this.highlight();
  }

  /** Makes the listing editable. */
  open() {
    if (this.#area) return this.#area;
    const area = element("textarea", {
      value: this.source,
      wrap: "off",
      spellcheck: false,
      autocapitalize: "off",
      ariaLabel: "Source. Control and Enter runs it.",
      oninput: () => this.highlight(),
      onkeydown: (event) => this.#press(event, area),
    });
    area.setSelectionRange(0, 0);
    this.#listing.ariaHidden = "true";
    this.#code.replaceChildren(element("div", { className: "editor" }, this.#listing, area));
    return (this.#area = area);
  }

  async highlight() {
    const listing = this.#listing;
    setTimeout(() => {
      if (listing.textContent !== this.source) listing.textContent = this.source;
    }, PATIENCE);
    if (this.#isAsking) return;
    this.#isAsking = true;
    const { language, source } = this;
    // If the module does not load, the text stays plain, and Run says why.
    const pieces = await highlighter.ask({ highlight: { language, source } }).catch(() => {});
    this.#isAsking = false;
    if (source !== this.source || language !== this.language) this.highlight();
    else if (pieces) listing.replaceChildren(drawn(pieces));
  }

  /** Tab is left alone, so that it still moves the focus. @param {KeyboardEvent} event @param {HTMLTextAreaElement} area */
  #press(event, area) {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    if (event.ctrlKey || event.metaKey) return this.run();
    const line = area.value.slice(0, area.selectionStart).split("\n").at(-1) ?? "";
    const indent = line.slice(0, line.length - line.trimStart().length);
    // Unlike a change of `value`, this can be undone.
    document.execCommand("insertText", false, `\n${indent}${line.endsWith("{") ? "    " : ""}`);
  }
}
