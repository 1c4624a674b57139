// The small pieces that every view is made of.

import { address, here } from "./address.js";
import { get } from "./api.js";
import { el, fill } from "./dom.js";

/** A button that ignores presses until its action is over. Any of `keys` presses it too. */
export function button(label, action, { primary = false, keys = [], ...attributes } = {}) {
  const element = el(
    primary ? "button.primary" : "button",
    { type: "button", "aria-keyshortcuts": keys.join(" ") || null, ...attributes },
    label,
    keys[0] && el("kbd", { "aria-hidden": "true" }, keys[0].replace("Escape", "Esc")),
  );
  element.addEventListener("click", async () => {
    // A button that is really disabled would lose the focus.
    if (element.ariaDisabled) return;
    element.ariaDisabled = "true";
    try {
      await action();
    } finally {
      element.ariaDisabled = null;
    }
  });
  return element;
}

export function form(action, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    action();
  };
  return el("form.stack", { onsubmit }, children);
}

export const field = (label, control) => el("label.field", el("span", label), control);

export const waiting = (text) => el("p.waiting.quiet", { role: "status" }, text);

/** What stands where there is nothing to show yet. */
export const empty = (title, ...advice) =>
  el(
    "div.empty.stack",
    el("h2", title),
    advice.map((line) => el("p.quiet", line)),
  );

export const failure = (error, again) =>
  el("div.note.bad.row.apart", { role: "alert" }, el("p", error.message), button("Try again", again));

/** Returns a function that fills `region` from `load`. Only its latest call is ever shown. */
export function loader(region, text, load, show) {
  let latest = 0;
  return async function reload({ quietly = false } = {}) {
    const mine = ++latest;
    if (!quietly) fill(region, waiting(text));
    try {
      const loaded = await load();
      if (mine === latest && region.isConnected) show(loaded);
    } catch (error) {
      if (mine === latest) fill(region, failure(error, reload));
    }
  };
}

/** A search box and the pages of a long list. `changed` is called when `query`, which the address holds, is another. */
export function pager(label, limit, changed) {
  const { contains = "", page } = here();
  const query = { contains, offset: /^[1-9]\d{0,5}$/.test(page) ? (page - 1) * limit : 0, limit };
  const moved = (options) => {
    showInAddress();
    return changed(options);
  };
  function showInAddress() {
    const place = { ...here(), contains: query.contains || null, page: query.offset ? query.offset / limit + 1 : null };
    history.replaceState(history.state, "", address(place));
  }
  /** Gets the page from the API's `path` or, if the list ends before it, the last one. */
  async function load(path) {
    const reply = await get(path, query);
    if (query.offset < reply.total || !query.offset || !box.isConnected) return reply;
    query.offset = Math.max(0, Math.ceil(reply.total / limit) - 1) * limit;
    showInAddress();
    return get(path, query);
  }
  const box = el("input", {
    type: "search",
    value: contains,
    "aria-label": label,
    placeholder: label,
    "aria-keyshortcuts": "/",
  });
  let timer;
  box.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      Object.assign(query, { contains: box.value.trim(), offset: 0 });
      if (box.isConnected) moved({ quietly: true });
    }, 200);
  });
  const turn = (by) => async () => {
    query.offset += by;
    await moved();
    box.closest("main")?.focus();
  };
  const controls = (total) =>
    total > limit &&
    el(
      "div.row.apart",
      button("Previous", turn(-limit), { disabled: !query.offset, "data-repeats": true }),
      el("span.quiet.small", `Page ${query.offset / limit + 1} of ${Math.ceil(total / limit)}`),
      button("Next", turn(limit), { disabled: query.offset + limit >= total, "data-repeats": true }),
    );
  return { box, query, controls, load };
}
