// The buttons and the output of an example, which tools/src/book/example.rs has drawn.

import { button, drawn, element, find, linkTo, messageOf } from "./dom.js";
import { Editor } from "./editor.js";
import { Engine } from "./engine.js";

/** One program runs at a time. */
const runner = new Engine();
/** @type {HTMLElement | undefined} The output of the run in progress. */
let running;

export class Example {
  #figure;
  #runButton;
  /** @type {HTMLElement | undefined} */
  #output;
  target = "x86-64";

  /** @param {HTMLElement} figure */
  constructor(figure) {
    this.#figure = figure;
    this.preview = "preview" in figure.dataset;
    this.editor = new Editor(figure, () => this.run());
    const toggle = () => (running && running === this.#output ? runner.stop() : this.run());
    this.#runButton = button("Run", toggle, "run");
    this.buttons = element("div", { className: "actions" }, this.#runButton);
    find(figure, "figcaption", HTMLElement).append(this.buttons);
  }

  /** The playground, with this program in it. */
  get link() {
    const { language, source } = this.editor;
    const preview = this.preview ? [["preview", "formats"]] : [];
    const target = this.target === "aarch64" ? [["target", this.target]] : [];
    return linkTo("playground.html", [["language", language], ...preview, ...target, ["code", source]]);
  }

  /** Stops any run, and takes its output away. */
  clear() {
    if (running && running === this.#output) runner.stop();
    this.#output?.remove();
  }

  async run() {
    if (running) runner.stop();
    this.#output?.remove();
    const printed = element("pre", { className: "printed" });
    const diagnostics = element("pre", { className: "diagnostics" });
    const status = element("p", { role: "status" }, "running…");
    const output = element("div", { className: "output", ariaBusy: "true" }, printed, diagnostics, status);
    this.#figure.append((running = this.#output = output));
    this.#runButton.textContent = "Stop";

    const { language, source } = this.editor;
    const job = { language, source, preview: this.preview, aarch64: this.target === "aarch64" };
    const ending = await runner
      .ask({ run: job }, (pieces) => printed.append(drawn(pieces)))
      .catch((error) => ({ diagnostics: [], status: messageOf(error), failed: true }));
    diagnostics.append(drawn(ending.diagnostics));
    status.textContent = ending.status;
    output.classList.toggle("failed", ending.failed);
    output.ariaBusy = "false";
    if (running === output) running = undefined;
    if (this.#output === output) this.#runButton.textContent = "Run";
  }
}

/** Gives an example in the text its buttons. @param {HTMLElement} figure */
export function enliven(figure) {
  const example = new Example(figure);
  const { editor } = example;
  const [original, fixed] = [editor.source, figure.dataset.fixed];
  const replace = (/** @type {string} */ source) => {
    example.clear();
    editor.source = source;
    edit.textContent = "Reset";
  };
  const edit = button("Edit", () => {
    replace(original);
    editor.open().setSelectionRange(0, 0);
    editor.open().focus();
  });
  const fix = button("Fix", () => {
    replace(fixed ?? original);
    example.run();
  });
  fix.title = "Make the correction, and run it";

  // The address is worked out whenever it might be wanted, so that it has the reader's edits.
  const open = element("a", { href: "#", title: "Open in the playground" }, "Playground");
  open.onfocus = open.onpointerenter = open.onclick = () => void (open.href = example.link);
  example.buttons.prepend(open, ...(fixed ? [fix] : []), edit);
}
