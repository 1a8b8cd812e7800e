// The float inspector. It draws what `binade_interp::inspect` says, and knows no format itself.

import { button, element, find, followSettings, linkTo, messageOf } from "./dom.js";
import { Engine } from "./engine.js";

/** @typedef {{ hex: string, text: string }} Datum */
/** @typedef {{ name: string, role: string, low: number, digits: string, meaning: string }} Field */
/** @typedef {{ number: Datum, fields: Field[], rows: string[][], below: Datum | null, above: Datum | null }} Inspection */
/** @typedef {{ flags: string[], error: { absolute: string, ulps: string | null } | null }} Reading */

/** @param {Reading} reading */
function describe({ flags, error }) {
  if (flags.length === 0) return "Read exactly.";
  const ulps = error?.ulps ? `, or ${error.ulps} ulp` : "";
  return `Rounded: ${flags.join(", ")}.${error ? ` The error is ${error.absolute}${ulps}.` : ""}`;
}

class Inspector {
  #engine = new Engine();
  /** The latest request. The replies to earlier ones are dropped. */
  #latest = {};
  /** The bit at which Tab stops. */
  #currentBit = Infinity;

  /** @param {HTMLElement} form */
  constructor(form) {
    const select = (/** @type {string} */ name) => find(form, `[name=${name}]`, HTMLSelectElement);
    const input = (/** @type {string} */ name) => find(form, `[name=${name}]`, HTMLInputElement);
    const part = (/** @type {string} */ name) => find(form, `.${name}`, HTMLElement);
    this.named = select("format");
    this.direction = select("direction");
    this.layout = input("layout");
    this.value = input("value");
    this.hex = input("hex");
    this.note = part("note");
    this.fields = part("fields");
    this.neighbours = part("neighbours");
    this.facts = part("facts");

    form.onsubmit = (event) => event.preventDefault();
    this.value.oninput = this.layout.oninput = this.direction.onchange = () => this.read();
    this.hex.oninput = () => this.inspect(this.hex.value);
    this.named.onchange = () => {
      this.layout.value = "";
      this.read();
    };
    this.fields.onkeydown = (event) => this.#moveAmongBits(event);
  }

  get format() {
    return this.layout.value.trim() || this.named.value;
  }

  async start() {
    this.note.textContent = "Loading…";
    /** @type {{ formats: { name: string, group: string }[], directions: string[] }} */
    const { formats, directions } = await this.#engine.ask({ choices: {} });
    for (const [label, members] of Map.groupBy(formats, ({ group }) => group)) {
      this.named.append(element("optgroup", { label }, ...members.map(({ name }) => new Option(name))));
    }
    this.direction.append(...directions.map((name) => new Option(name)));
    followSettings((settings) => {
      if (settings.size > 0 && !settings.has("format") && this.value.value) return;
      const format = settings.get("format") ?? "f32";
      const isNamed = formats.some(({ name }) => name === format);
      if (isNamed) this.named.value = format;
      this.layout.value = isNamed ? "" : format;
      this.direction.selectedIndex = Math.max(0, directions.indexOf(settings.get("direction") ?? ""));
      this.value.value = settings.get("value") ?? "0.1";
      const hex = settings.get("hex");
      if (hex === null) this.read();
      else this.inspect(hex);
    });
  }

  read() {
    const [format, direction, text] = [this.format, this.direction.value, this.value.value];
    this.#show({ read: { format, direction, text } }, () => ({ format, direction, value: text }));
  }

  /** @param {string} hex @param {number} [flip] */
  inspect(hex, flip) {
    const { format } = this;
    this.#show({ inspect: { format, hex, flip } }, (number) => ({ format, hex: number.hex }));
  }

  /** @param {object} request @param {(number: Datum) => Record<string, string>} settings for the address */
  async #show(request, settings) {
    this.#latest = request;
    /** @type {{ inspection: Inspection, reading?: Reading } | string} */
    const reply = await this.#engine.ask(request).catch(messageOf);
    if (this.#latest !== request) return;
    this.note.classList.toggle("error", typeof reply === "string");
    if (typeof reply === "string") return void (this.note.textContent = reply);

    const { inspection, reading } = reply;
    const { number } = inspection;
    this.note.textContent = reading ? describe(reading) : "";
    if (!reading) this.value.value = number.text;
    if (document.activeElement !== this.hex || reading) this.hex.value = number.hex;
    this.#drawBits(inspection);
    this.#drawNeighbours(inspection);
    const rows = inspection.rows.map(([label, text]) => [element("dt", {}, label), element("dd", {}, text)]);
    this.facts.replaceChildren(...rows.flat());
    history.replaceState(null, "", linkTo("inspector.html", settings(number)));
  }

  /** @param {Inspection} inspection */
  #drawBits({ fields, number }) {
    const hadFocus = this.fields.contains(document.activeElement);
    this.#currentBit = Math.min(this.#currentBit, fields[0].low + fields[0].digits.length - 1);
    const draw = (/** @type {Field} */ { name, role, low, digits, meaning }) => {
      const bits = [...digits].map((digit, index) => {
        const place = low + digits.length - 1 - index;
        const flip = () => this.inspect(number.hex, (this.#currentBit = place));
        return Object.assign(button(digit, flip), {
          title: `bit ${place}`,
          ariaLabel: `bit ${place}, ${name}`,
          ariaPressed: String(digit === "1"),
          tabIndex: place === this.#currentBit ? 0 : -1,
        });
      });
      const label = element("small", {}, element("b", {}, name), " ", meaning);
      return element("div", { className: role }, element("div", {}, ...bits), label);
    };
    this.fields.replaceChildren(...fields.map(draw));
    if (hadFocus) find(this.fields, "[tabindex='0']", HTMLElement).focus();
  }

  /** @param {Inspection} inspection */
  #drawNeighbours({ below, number, above }) {
    const focused = [...this.neighbours.children].indexOf(document.activeElement ?? this.note);
    const step = (/** @type {string} */ label, /** @type {Datum | null} */ datum) => {
      const made = button("", () => datum && this.inspect(datum.hex));
      made.append(element("small", {}, label), datum?.text ?? "none");
      return Object.assign(made, { ariaDisabled: String(!datum) });
    };
    const self = element("div", {}, element("small", {}, "this value"), number.text);
    const row = [step("← next down", below), self, step("next up →", above)];
    this.neighbours.replaceChildren(...row);
    row[focused]?.focus();
  }

  /** @param {KeyboardEvent} event */
  #moveAmongBits(event) {
    const bits = [...this.fields.querySelectorAll("button")].reverse();
    const place = bits.findIndex((bit) => bit === event.target);
    const next = { ArrowLeft: place + 1, ArrowRight: place - 1, Home: bits.length - 1, End: 0 }[event.key];
    if (next === undefined || !bits[next]) return;
    event.preventDefault();
    bits.forEach((bit, place) => (bit.tabIndex = place === next ? 0 : -1));
    bits[(this.#currentBit = next)].focus();
  }
}

/** @param {HTMLElement} form */
export function startInspector(form) {
  const inspector = new Inspector(form);
  inspector.start().catch((error) => (inspector.note.textContent = messageOf(error)));
}
