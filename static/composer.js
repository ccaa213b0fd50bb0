// The message box: suggestions at the caret, grey inline text, and sending.

import { history, send } from "./conversation.js";
import { $, $$, keep, notify, on, recall, sending, when } from "./page.js";

const box = $("#message");
const strip = $("#suggestions");
const [typedCopy, ghost] = $("#mirror").children;
const HALF_TYPED = /[\p{L}\p{N}\p{M}][\p{L}\p{N}\p{M}'’]*$/u;
const REST_OF_WORD = /^[\p{L}\p{N}\p{M}]*/u;
const CLOSING = /^[.,!?;:)\]}…%]/;

let asked = null; // the text left of the caret at the last request
let answered = { left: null, prefix: "", inline: "" };
let addedSpace = -1; // the caret's place after a space that came with a suggestion
let waiting = null; // a key's action that came before the suggestions for its text
let tabIsFree = false;
let failing = false;

const left = () => box.value.slice(0, box.selectionStart);

function ask() {
  asked = left();
  htmx.trigger(strip, "ask");
}

// Grey text stays while it is being typed over, so it does not flicker between answers.
function drawGhost() {
  const whole = answered.left + answered.inline;
  const atEnd = box.selectionStart === box.value.length;
  const fits = atEnd && box.value.startsWith(answered.left) && whole.startsWith(box.value);
  ghost.textContent = fits && !tabIsFree ? whole.slice(box.value.length) : "";
  typedCopy.textContent = ghost.textContent && box.value;
  $("#mirror").scrollTop = box.scrollTop;
}

function follow() {
  drawGhost();
  if (left() !== asked) ask();
}

// execCommand is the only way to change the box that undo can take back.
function replace(start, end, text) {
  box.focus();
  box.setSelectionRange(start, end);
  document.execCommand(text ? "insertText" : "delete", false, text);
}

function insert(text, replaced) {
  const end = box.selectionEnd + (replaced ? box.value.slice(box.selectionEnd).match(REST_OF_WORD)[0].length : 0);
  const hasSpace = text.endsWith(" ") && box.value[end] === " ";
  replace(box.selectionStart - replaced.length, end + hasSpace, text);
  addedSpace = text.endsWith(" ") && !hasSpace ? box.selectionStart : -1;
}

// A word offered for earlier text is taken only if it still fits.
function take(button) {
  const { insert: text } = button.dataset;
  if (answered.left === left()) return insert(text, answered.prefix);
  const typed = left().slice(-200).match(HALF_TYPED)?.[0] ?? "";
  if (text.toLowerCase().startsWith(typed.toLowerCase())) insert(text, typed);
}

function takeSlot(slot) {
  const button = $$("button", strip)[slot];
  if (button) take(button);
}

function takeBest() {
  const space = $("button", strip)?.dataset.insert.endsWith(" ") ? " " : "";
  if (ghost.textContent) insert(ghost.textContent + space, "");
  else if (answered.finished) insert(" ", "");
  else takeSlot(0);
}

function onceAnswered(action) {
  waiting = answered.left === left() ? null : action;
  if (!waiting) action();
}

function submit(action) {
  const text = box.value;
  if (action === "score" && !text.trim()) return notify("Type something to score first.");
  notify("");
  send(text, action);
  if (text) replace(0, text.length, "");
}

sending(strip, (form, request) => {
  request.left = left();
  form.set("text", request.left);
  for (const message of history()) form.append("history", message);
});

when("done", "#suggestions", (request) => {
  answered = { left: request.left, ...$(".slots", strip).dataset };
  drawGhost();
  if (waiting) onceAnswered(waiting);
  if (failing) notify("");
  failing = false;
});
when("failed", "#suggestions", () => {
  failing = true;
  $(".slots", strip).replaceChildren();
});
when("done", "#picker, .turn, .working", ask);

when("failed", ".turn.pending:has([name=text])", ({ sourceElement: form }) => {
  const text = $("[name=text]", form).value;
  form.remove();
  if (text) replace(0, 0, box.value ? `${text}\n` : text);
});

box.addEventListener("beforeinput", (event) => {
  const justTook = box.selectionStart === addedSpace && box.selectionEnd === addedSpace;
  if (justTook && event.inputType === "insertText") {
    if (event.data === " ") event.preventDefault();
    else if (CLOSING.test(event.data)) box.setSelectionRange(addedSpace - 1, addedSpace);
  }
  addedSpace = -1;
});

box.addEventListener("input", () => {
  tabIsFree = false;
  waiting = null;
  follow();
  keep("draft", box.value, "sessionStorage");
});
box.addEventListener("scroll", drawGhost);
document.addEventListener("selectionchange", () => document.activeElement === box && follow());

box.addEventListener("keydown", (event) => {
  if (event.isComposing || event.keyCode === 229) return;
  if (event.key === "Enter" && !event.shiftKey) {
    if (!event.repeat) submit(event.ctrlKey || event.metaKey ? "score" : "send");
  } else if (event.altKey && !event.ctrlKey && /^Digit[1-3]$/.test(event.code)) {
    onceAnswered(() => takeSlot(event.code.at(-1) - 1));
  } else if (event.key === "Tab" && !event.shiftKey && !tabIsFree && box.value && $("button", strip)) {
    onceAnswered(takeBest);
  } else {
    if (event.key === "Escape") tabIsFree = true;
    return drawGhost();
  }
  event.preventDefault();
});

// Keeping the focus in the box keeps a phone's keyboard open.
on("mousedown", "#suggestions button, #send, #score", (_, event) => event.preventDefault());
on("click", "#suggestions button", take);
on("click", "#send, #score", (button) => submit(button.id));
on("click", "[data-example]", (button) => send(button.textContent, "send"));
on("change", "#fields", ask);
document.addEventListener("chat:new", () => {
  box.focus();
  ask();
});

box.value ||= recall("draft", "sessionStorage") ?? "";
htmx.process(strip);
ask();
