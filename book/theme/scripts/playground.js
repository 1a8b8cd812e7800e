// The playground's editor, and the links that share its program.

import { button, find, followSettings } from "./dom.js";
import { Example } from "./example.js";

/** @param {HTMLElement} page */
export function startPlayground(page) {
  const example = new Example(find(page, ".example", HTMLElement));
  const [sample, language, target] = ["sample", "language", "target"].map((name) =>
    find(page, `[name=${name}]`, HTMLSelectElement),
  );
  const preview = find(page, "[name=preview]", HTMLInputElement);
  const shared = find(page, ".shared", HTMLElement);

  /** @param {string} [source] */
  function update(source) {
    example.editor.language = language.value;
    example.target = target.value;
    example.preview = preview.checked;
    target.disabled = preview.disabled = language.value === "ops";
    shared.hidden = true;
    if (source === undefined) return void example.editor.highlight();
    example.clear();
    example.editor.source = source;
  }

  async function share() {
    const link = find(shared, "input", HTMLInputElement);
    history.replaceState(null, "", (link.value = example.link));
    shared.hidden = false;
    link.select();
    // Only a secure page has a clipboard, and the reader may refuse it.
    const copied = await navigator.clipboard?.writeText(link.value).then(() => true, () => false);
    find(shared, "[role=status]", HTMLElement).textContent = copied ? "Copied" : "";
  }

  page.onsubmit = (event) => event.preventDefault();
  language.onchange = target.onchange = preview.onchange = () => update();
  sample.onchange = () => {
    if (!sample.value) return;
    language.value = sample.selectedOptions[0].dataset.language ?? "rue";
    update(sample.value);
  };
  example.editor.open().addEventListener("input", () => (shared.hidden = true));
  example.buttons.prepend(button("Share", share));

  // A shared program waits for the reader to run it.
  followSettings((settings) => {
    const source = settings.get("code");
    if (source === null) return;
    language.value = settings.get("language") === "ops" ? "ops" : "rue";
    target.value = settings.get("target") === "aarch64" ? "aarch64" : "x86-64";
    preview.checked = settings.has("preview");
    update(source);
  });
}
