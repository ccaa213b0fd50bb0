// Training on the visitor's own text, and managing the result.

import { open } from "./dialogs.js";
import { $, notify, on, when } from "./page.js";
import { choose } from "./settings.js";

const dialog = $("#upload");
const form = $("#upload-form");
const state = () => $("#job [data-state]")?.dataset ?? {};

function showForm() {
  if (state().state !== "training") $("#job").replaceChildren();
}

when("done", "#job", ({ sourceElement: source }) => {
  const { state: now, model } = state();
  const trained = source.matches("#upload-form, [data-state=training]");
  if (now === "deleted" && model === $("#model").value) {
    dialog.close();
    choose({ model: "" });
  } else if (now === "ready") {
    if (trained) form.reset();
    if (trained || source.id === "manage") {
      if (!dialog.open) open(dialog);
      $("#start-typing").focus();
    }
    if (source.id !== "manage") choose({ model });
  } else if (now === "failed" && !dialog.open) {
    open(dialog);
  }
});

on("click", "[data-open=upload]", showForm);
on("click", "#start-typing", () => $("#message").focus());

form?.addEventListener("htmx:config:request", (event) => {
  const size = [...form.files.files].reduce((sum, file) => sum + file.size, new Blob([form.text.value]).size);
  if (size > form.dataset.largest) {
    event.preventDefault();
    notify(`That is ${(size / 1e6).toFixed(1)} MB, and the limit is ${form.dataset.largest / 1e6} MB. Use less text, or zip it.`);
  }
});

// Files may be dropped anywhere on the page.
const hasFiles = (event) => form && event.dataTransfer.types.includes("Files");
document.addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
document.addEventListener("drop", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  if ([...event.dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory)) {
    return notify("That is a folder. Zip it, or drop the files in it.");
  }
  showForm();
  form.files.files = event.dataTransfer.files;
  if (!dialog.open) open(dialog);
  $("#train").focus();
});
