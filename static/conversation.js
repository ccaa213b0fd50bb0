// The turns. They are kept in this browser only.

import { $, $$, keep, notify, on, recall, when } from "./page.js";

const MOST_TURNS = 200;
const HISTORY_MESSAGES = 30;
const HISTORY_CHARACTERS = 8000;
const list = $("#turns");
let turns = [];

function placeholder(template, fields, text) {
  const form = $(template).content.firstElementChild.cloneNode(true);
  for (const [name, value] of Object.entries(fields)) $(`[name=${name}]`, form).value = value;
  $("p", form).textContent = text;
  return form;
}

// Only what changed here is written, because another tab may have changed the rest.
function save() {
  const before = new Set(turns.map((turn) => JSON.stringify(turn)));
  turns = $$("[name=turn]", list).map((input) => JSON.parse(input.value));
  const stored = new Map((recall("turns") ?? []).map((turn) => [turn.id, turn]));
  for (const turn of turns) if (!before.has(JSON.stringify(turn))) stored.set(turn.id, turn);
  if (!keep("turns", [...stored.values()].slice(-MOST_TURNS))) {
    notify("This browser has no room to keep the conversation, so a reload will lose its end.");
  }
}

const scrollToEnd = () => $("#scroller").scrollTo(0, $("#scroller").scrollHeight);

export function send(text, action) {
  const form = placeholder("#sending", { text, action }, text);
  list.append(form);
  htmx.process(form);
  scrollToEnd();
}

// The last messages, oldest first. A reply that goes on from its prompt already holds it.
export function history() {
  const messages = turns.slice(-HISTORY_MESSAGES).flatMap(({ prompt, versions, shown }) => {
    const { text } = versions[shown];
    return text.startsWith(prompt.trim()) ? [text] : [prompt, text];
  });
  let room = HISTORY_CHARACTERS;
  return messages.slice(-HISTORY_MESSAGES).reverse().flatMap((text) => {
    const end = room > 0 ? [text.slice(-room)] : [];
    room -= text.length;
    return end;
  }).reverse();
}

export function restoreConversation(shared) {
  const sharedVersions = shared && JSON.stringify(JSON.parse(shared.turn.value).versions);
  turns = (recall("turns") ?? []).filter((turn) => JSON.stringify(turn.versions) !== sharedVersions);
  if (shared) keep("turns", turns);
  const forms = turns.map((turn) =>
    placeholder("#restoring", { turn: JSON.stringify(turn) }, turn.versions[turn.shown].text));
  list.prepend(...forms);
  forms.forEach((form) => htmx.process(form));
  save();
  if (forms.length || shared) scrollToEnd();
  // The message is now part of this conversation, so a reload must not add it again.
  if (shared) window.history.replaceState(null, "", $("#new-chat").dataset.home);
}

when("done", ".turn", ({ sourceElement: source }) => {
  save();
  if (source.matches(".pending") || source.id === list.lastElementChild?.id) scrollToEnd();
});

on("click", "#new-chat", () => {
  list.replaceChildren();
  turns = [];
  keep("turns", []);
  document.dispatchEvent(new Event("chat:new"));
});
