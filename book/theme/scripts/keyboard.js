// What mdBook's own pages lack for a reader who has only a keyboard.

import { button, find } from "./dom.js";

export function startKeyboard() {
  const main = find(document, "main", HTMLElement);
  main.tabIndex = -1;
  document.body.prepend(button("Skip to the text", () => main.focus({ preventScroll: true }), "skip"));

  // The sidebar's switch is a label, which takes no focus.
  const toggle = find(document, "#mdbook-sidebar-toggle", HTMLElement);
  Object.assign(toggle, { tabIndex: 0, role: "button" });
  toggle.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    toggle.click();
  };

  // mdBook turns the page at an arrow key. In these, the key scrolls or moves, and edits would be lost.
  main.addEventListener("keydown", (event) => {
    const isHeld = event.target instanceof Element && event.target.closest("figure, .matrix, .table-wrapper, pre, #inspector, #repl");
    if (isHeld && event.key.startsWith("Arrow")) event.stopPropagation();
  });
}
