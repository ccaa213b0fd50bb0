// What the other modules share: finding elements, hearing of requests, notices and storage.

export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });
}

const outcome = (request) => {
  if (request.request.signal?.aborted && request.request.signal.reason !== "timeout") return "replaced";
  if (request.response?.status >= 400 || request.status.startsWith("error")) return "failed";
  return request.status === "swapped" ? "done" : "replaced";
};

// Calls `handle` with htmx's record of each request that was sent by, or for, a matching element.
export function when(wanted, selector, handle) {
  document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
    const matches = ctx.sourceElement.matches(selector) || ctx.target?.matches?.(selector);
    if (matches && outcome(ctx) === wanted) handle(ctx);
  });
}

// Lets `fill` add to the form data of each request that an element sends.
export function sending(element, fill) {
  element.addEventListener("htmx:config:request", ({ detail: { ctx } }) => {
    if (ctx.sourceElement === element) fill(ctx.request.body, ctx);
  });
}

export function notify(message) {
  for (const notice of $$("#notice, dialog > .notice")) notice.textContent = "";
  ($("dialog[open] > .notice") ?? $("#notice")).textContent = message;
}

function problem(request) {
  try {
    return JSON.parse(request.text).error;
  } catch {
    if (request.response?.status === 413) return "That is more than this server accepts at once.";
    return "The server is not answering. Nothing that you typed is lost, so try again when it is back.";
  }
}

when("failed", "*", (request) => notify(problem(request)));
when("done", ":not(#suggestions, [hx-trigger*='every'], [hx-trigger*='load'])", () => notify(""));

// A browser may refuse storage. The page then works, but forgets on reload.
export function recall(key, storage = "localStorage") {
  try {
    return JSON.parse(window[storage].getItem(`ngram-chat:${key}`));
  } catch {
    return null;
  }
}

export function keep(key, value, storage = "localStorage") {
  try {
    window[storage].setItem(`ngram-chat:${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
