// The REPL of the playground page.

import { button, drawn, element, followSettings, linkTo, messageOf } from "./dom.js";
import { Engine } from "./engine.js";

/** The width of a character of the transcript, in pixels. */
const CHARACTER_WIDTH = 8;

/** Links a transcript in the manual to the playground. @param {Element} code */
export function offerTranscript(code) {
  const entries = code.textContent.match(/^[\w,=]*> .*(\n *\| .*)*/gm) ?? [];
  const settings = entries.map((entry) => ["enter", entry.replace(/^([\w,=]*>| *\|) /gm, "")]);
  const link = element("a", { href: linkTo("playground.html", settings) }, "Try it");
  code.parentElement?.after(element("p", { className: "try" }, link));
}

class Repl {
  #engine = new Engine();
  /** @type {string[]} The entries that made the session what it is. */
  #session = [];
  /** @type {string[]} */
  #history = [];
  #recalled = 0;
  #isBusy = false;
  #log = element("pre", { role: "log" });
  #prompt = element("span", {}, "> ");
  #submit = button("Enter", () => (this.#isBusy ? this.#engine.stop() : this.#enterTyped()), "run");
  #input = element("textarea", {
    rows: 1,
    spellcheck: false,
    autocapitalize: "off",
    placeholder: "0.1 + 0.2, or :help",
    ariaLabel: "An entry for the REPL",
    onkeydown: (event) => this.#press(event),
    oninput: () => this.#type(this.#input.value),
  });

  /** @param {HTMLElement} box */
  constructor(box) {
    box.append(this.#log, element("div", { className: "prompt" }, this.#prompt, this.#input, this.#submit));
  }

  /** @param {string} text */
  #type(text) {
    if (this.#input.value !== text) this.#input.value = text;
    this.#input.rows = text.split("\n").length;
  }

  /** @param {(Node | string)[]} nodes */
  #write(...nodes) {
    this.#log.append(...nodes);
  }

  /** Gives false if the entry needs more lines. @param {string} input */
  async enter(input) {
    const columns = Math.max(40, Math.floor(this.#log.clientWidth / CHARACTER_WIDTH) - 4);
    const continued = (/** @type {string} */ text) => text.replaceAll("\n", "\n| ");
    const typed = element("span", {}, continued(input));
    const echo = element("b", {}, this.#prompt.textContent, typed, "\n");
    this.#write(echo);
    this.#isBusy = true;
    this.#submit.textContent = "Stop";
    try {
      // Stopping ends the worker, so a new one is first told all that the last one knew.
      for (const input of this.#engine.isFresh ? this.#session : []) {
        await this.#engine.ask({ enter: { input, columns } });
      }
      /** @type {{ entry: import("./dom.js").Piece[], ended: boolean, prompt: string } | null} */
      const state = await this.#engine.ask({ enter: { input, columns } }, (pieces) =>
        this.#write(drawn(pieces)),
      );
      if (!state) {
        echo.remove();
        return false;
      }
      typed.replaceChildren(drawn(state.entry.map((piece) => ({ ...piece, text: continued(piece.text) }))));
      this.#session = state.ended ? [] : [...this.#session, input];
      this.#prompt.textContent = state.prompt;
      if (state.ended) this.#write(element("i", {}, "A new session begins.\n"));
    } catch (error) {
      this.#write(element("span", { className: "error" }, `${messageOf(error)}\n`));
    } finally {
      this.#isBusy = false;
      this.#submit.textContent = "Enter";
      this.#log.scrollTop = this.#log.scrollHeight;
    }
    this.#recalled = this.#history.push(input);
    return true;
  }

  async #enterTyped() {
    const input = this.#input.value;
    if (this.#isBusy || !input.trim()) return;
    this.#type("");
    if (!(await this.enter(input))) this.#type(`${input}\n${this.#input.value}`);
  }

  async #complete() {
    const { value, selectionStart } = this.#input;
    const request = { complete: { input: value.slice(0, selectionStart) } };
    /** @type {{ kept: string, words: string[] } | undefined} */
    const found = await this.#engine.ask(request).catch(() => {});
    if (!found?.words.length || this.#input.value !== value) return;
    let [common] = found.words;
    while (!found.words.every((word) => word.startsWith(common))) common = common.slice(0, -1);
    this.#input.setRangeText(common, found.kept.length, selectionStart, "end");
    if (found.words.length === 1) return;
    this.#write(element("i", {}, `${found.words.join("  ")}\n`));
    this.#log.scrollTop = this.#log.scrollHeight;
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { value, selectionStart } = this.#input;
    const [before, after] = [value.slice(0, selectionStart), value.slice(selectionStart)];
    const recall = (/** @type {number} */ step) => {
      this.#recalled = Math.max(0, Math.min(this.#history.length, this.#recalled + step));
      this.#type(this.#history[this.#recalled] ?? "");
    };
    const knowsSession = !this.#isBusy && !(this.#engine.isFresh && this.#session.length > 0);
    if (event.shiftKey || event.isComposing) return;
    if (event.key === "Enter") this.#enterTyped();
    else if (event.key === "Escape" && this.#isBusy) this.#engine.stop();
    else if (event.key === "ArrowUp" && !before.includes("\n")) recall(-1);
    else if (event.key === "ArrowDown" && !after.includes("\n")) recall(1);
    else if (event.key === "Tab" && knowsSession && /[\w@:.]$/.test(before)) this.#complete();
    else return;
    event.preventDefault();
  }
}

/** @param {HTMLElement} box */
export function startRepl(box) {
  const repl = new Repl(box);
  followSettings(async (settings) => {
    for (const entry of settings.getAll("enter")) {
      await repl.enter(entry);
      box.scrollIntoView({ block: "end" });
    }
  });
}
