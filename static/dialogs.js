// Opening and closing dialogs, and the Copy buttons.

import { $, notify, on, when } from "./page.js";

const COPIED_MILLISECONDS = 1200;

export function open(dialog) {
  $("dialog[open]")?.close();
  notify("");
  $("#message").blur(); // Chromium would give it the focus back without a caret
  dialog.showModal();
}

on("click", "[data-open]", (button) => open($(`#${button.dataset.open}`)));
on("click", "[data-close]", (button) => button.closest("dialog").close());
on("focusin", "#link", (input) => input.select());

when("done", "#sharing", () => {
  if (!$("#share").open) open($("#share"));
  $("#sharing .primary").focus();
});

on("click", "[data-copy]", async (button) => {
  const source = $(button.dataset.copy);
  try {
    await navigator.clipboard.writeText(source.value ?? source.textContent);
  } catch {
    return notify("This browser does not let the page copy. Select the text and copy it.");
  }
  button.dataset.label ??= button.textContent;
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = button.dataset.label), COPIED_MILLISECONDS);
});
