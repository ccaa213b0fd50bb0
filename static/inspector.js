// Selecting a word, by pointer or keyboard, and keeping its explanation up to date.

import { $, $$, on, sending, when } from "./page.js";

const panel = $("#why");
const openSections = new Map();
let selected = null; // { turn: the form's id, index, focus: where the keyboard goes next }

const selectedWord = () => selected && $(`#${selected.turn} .word[data-index="${selected.index}"]`);

function makeReachable(word) {
  $("[tabindex='0']", word.parentElement).tabIndex = -1;
  word.tabIndex = 0;
}

function select(turn, index, focus) {
  $(".word[aria-current]")?.removeAttribute("aria-current");
  selected = { turn, index: Math.min(index, $$(`#${turn} .word`).length - 1), focus };
  const word = selectedWord();
  if (!word) return close();
  word.setAttribute("aria-current", "true");
  makeReachable(word);
  htmx.trigger(panel, "ask");
}

function close() {
  const word = selectedWord();
  if (panel.contains(document.activeElement)) word?.focus();
  word?.removeAttribute("aria-current");
  selected = null;
  htmx.trigger(panel, "htmx:abort");
  panel.replaceChildren();
}

sending(panel, (form) => {
  form.set("turn", $(`#${selected.turn} [name=turn]`).value);
  form.set("index", selected.index);
});

when("done", "#why", () => {
  for (const section of $$("details", panel)) section.open = openSections.get(section.dataset.section) ?? section.open;
  if (selected?.focus) $(selected.focus, panel)?.focus();
  if (selected?.focus === "#copied-from") $("#copied-from")?.scrollIntoView({ block: "center" });
  selectedWord()?.scrollIntoView({ block: "nearest" });
});

when("done", ".turn", ({ sourceElement: source }) => {
  const focus = panel.contains(document.activeElement) && "#why-title";
  if (source.id === selected?.turn) select(selected.turn, selected.index, focus);
});

on("click", ".turn [data-index]", (element) => {
  if (!getSelection().isCollapsed && element.matches(".word")) return; // someone is copying text
  select(element.closest(".turn").id, Number(element.dataset.index), element.matches("button") && "#copied-from");
});
on("click", "#why summary", ({ parentElement: section }) => openSections.set(section.dataset.section, !section.open));
on("click", "#close-inspector", close);
on("keydown", "#inspector, .turn", (_, event) => event.key === "Escape" && close());
document.addEventListener("chat:new", close);

on("keydown", ".word", (word, event) => {
  const turn = word.closest(".turn").id;
  const words = word.parentElement;
  const next = {
    ArrowRight: word.nextElementSibling,
    ArrowLeft: word.previousElementSibling,
    Home: words.firstElementChild,
    End: words.lastElementChild,
  }[event.key];
  if (next) {
    makeReachable(next);
    next.focus();
    if (selected) select(turn, Number(next.dataset.index));
  } else if (event.key === "Enter" || event.key === " ") {
    select(turn, Number(word.dataset.index), "#why-title");
  } else {
    return;
  }
  event.preventDefault();
});
