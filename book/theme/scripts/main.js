// Every page loads this. The WebAssembly module is not fetched until something needs it.

import { enliven } from "./example.js";
import { startInspector } from "./inspector.js";
import { startKeyboard } from "./keyboard.js";
import { startPlayground } from "./playground.js";
import { startPreviews } from "./preview.js";
import { offerTranscript, startRepl } from "./repl.js";
import { startSearch } from "./search.js";

startKeyboard();
startSearch();
startPreviews();

/** @type {[string, (element: HTMLElement) => void][]} */
const live = [
  ["figure.example:not(#workbench *)", enliven],
  ["code.language-repl", offerTranscript],
  ["#workbench", startPlayground],
  ["#repl", startRepl],
  ["#inspector", startInspector],
];
for (const [selector, start] of document.getElementById("can-run") ? live : []) {
  for (const found of document.querySelectorAll(selector)) {
    if (found instanceof HTMLElement) start(found);
  }
}
