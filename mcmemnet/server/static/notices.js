// Messages outside the view: lasting trouble at the top, and the latest news at the bottom.

import { byId, el, fill } from "./dom.js";
import { button } from "./parts.js";

const troubles = new Map();

// What else is pinned to the top stands below the messages.
new ResizeObserver(() =>
  document.documentElement.style.setProperty("--trouble-height", `${byId("trouble").offsetHeight}px`),
).observe(byId("trouble"));

/** Shows a message until it is called again with the same `cause` and no message. */
export function trouble(cause, message) {
  if ((troubles.get(cause) ?? "") === message) return;
  troubles.set(cause, message);
  fill(
    byId("trouble"),
    [...troubles.values()].map((text) => text && el("p.note.warn", text)),
  );
}

export function dismiss() {
  fill(byId("notice"));
}

/** `tone` is "good", "warn", "bad" or "plain". */
export function notify(tone, text, ...buttons) {
  const close = button("×", dismiss, { "aria-label": "Dismiss", class: "close" });
  fill(byId("notice"), el(`div.docked.${tone}`, el("p", text), el("div.row", buttons, close)));
}

/** Returns what `action` returns. If it fails, says so after `preface`, and returns nothing. */
export async function attempt(preface, action) {
  try {
    return await action();
  } catch (error) {
    notify("bad", [el("b", preface), " ", error.message]);
  }
}
