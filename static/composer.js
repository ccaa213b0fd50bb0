// The message box: suggestions at the caret, grey inline text, and sending.

import { history, send } from "./conversation.js";
import { $, $$, keep, notify, on, recall, sending, when } from "./page.js";

const box = $("#message");
const strip = $("#suggestions");
const [typedCopy, ghost] = $("#mirror").children;
const HALF_TYPED = /[\p{L}\p{N}\p{M}][\p{L}\p{N}\p{M}'’]*$/u;
const CLOSING = /^[.,!?;:)\]}…%]/;

let asked = null; // the text left of the caret at the last request
let answered = { left: null, prefix: "", inline: "" };
let addedSpace = -1; // the caret's place after a space that came with a suggestion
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
  const end = box.selectionEnd;
  const hasSpace = text.endsWith(" ") && box.value[end] === " ";
  replace(box.selectionStart - replaced.length, end + hasSpace, text);
  addedSpace = text.endsWith(" ") && !hasSpace ? box.selectionStart : -1;
}

function take(button) {
  const fresh = answered.left === left();
  insert(button.dataset.insert, fresh ? answered.prefix : (left().slice(-200).match(HALF_TYPED)?.[0] ?? ""));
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
  follow();
  keep("draft", box.value, "sessionStorage");
});
box.addEventListener("scroll", drawGhost);
document.addEventListener("selectionchange", () => document.activeElement === box && follow());

box.addEventListener("keydown", (event) => {
  if (event.isComposing || event.keyCode === 229) return;
  const buttons = $$("button", strip);
  const picked = event.altKey && !event.ctrlKey && /^Digit[1-3]$/.test(event.code) && buttons[event.code.at(-1) - 1];
  const takesTab = event.key === "Tab" && !event.shiftKey && !tabIsFree && box.value;
  if (event.key === "Enter" && !event.shiftKey) {
    if (!event.repeat) submit(event.ctrlKey || event.metaKey ? "score" : "send");
  } else if (picked) {
    take(picked);
  } else if (takesTab && ghost.textContent) {
    insert(ghost.textContent + (buttons[0]?.dataset.insert.endsWith(" ") ? " " : ""), "");
  } else if (takesTab && buttons[0]) {
    take(buttons[0]);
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
