// The chosen model and the settings, kept in this browser.

import { $, $$, keep, on, recall, when } from "./page.js";

const picker = $("#picker");
const controls = () => $$(".settings [name]:not([type=radio]:not(:checked))");

// A tab keeps its own settings, so those that come with a share link do not replace the visitor's.
function save(forNewTabs) {
  const values = Object.fromEntries(controls().map(({ name, value }) => [name, value]));
  keep("settings", values, "sessionStorage");
  if (forNewTabs) keep("settings", values);
}

// Asks the server for the controls, with these values in place of the present ones.
export const choose = (values) => htmx.ajax("POST", picker.getAttribute("hx-post"), { source: picker, values });

export function restoreSettings(shared) {
  const saved = recall("settings", "sessionStorage") ?? recall("settings");
  if (shared) save(false);
  else if (saved) choose({ ...saved, action: "restore" });
}

// A sentence that was just scored follows the settings, so that their effect shows at once.
function rescore() {
  $(".turn:last-child [value=rescore]")?.click();
}

when("done", "#picker", (request) => save(request.values?.action !== "restore"));
on("change", ".settings", () => save(true));
on("change", "#method", (select) => {
  $("#method-help").textContent = select.selectedOptions[0].dataset.help;
});
on("change", "#method, #order, #add_k, #weights", rescore);
on("click", "#reset", async () => {
  await choose(Object.fromEntries($$("#fields [name]").map(({ name }) => [name, ""])));
  rescore();
});
