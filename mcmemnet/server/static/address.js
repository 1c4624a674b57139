// The address says what is shown, so that it can be shared and Back works.

import { el } from "./dom.js";

const SCROLL_PAUSE_MS = 150;
let restoring;

export const here = () => Object.fromEntries(new URLSearchParams(location.search));

export function address(place) {
  const query = new URLSearchParams(Object.entries(place).filter(([, value]) => value != null));
  return query.size ? `/?${query}` : "/";
}

export const link = (place, ...children) => el("a", { href: address(place) }, children);

/** A link to the view from which this one was opened or, in a new tab, to `place`. */
export const back = (place, ...children) =>
  el("a", { href: history.state?.from ?? address(place), "data-back": Boolean(history.state?.from) }, children);

/** `state` is kept with the browser's history: it is for what is too long for an address. */
export function go(to, state = {}) {
  const same = new URL(to, location).href === location.href && state.passage === history.state?.passage;
  const entry = { ...state, entry: Math.random(), from: same ? history.state?.from : location.href };
  keepScroll();
  history[same ? "replaceState" : "pushState"](entry, "", to);
  scrollTo(0, 0);
  dispatchEvent(new Event("moved"));
}

const keepScroll = () => history.replaceState({ ...history.state, scroll: scrollY }, "");

/** Whether this view has been shown before, and the reader had scrolled in it. */
export const hasScrolled = () => history.state?.scroll > 0;

/** Goes back to where the reader was, once the view has grown so far. The browser tries too early. */
export function restoreScroll(view) {
  const top = history.state?.scroll ?? 0;
  const waiting = new AbortController();
  const growth = new ResizeObserver(() => {
    if (view.isConnected) scrollTo(0, top);
    if (!view.isConnected || scrollY >= top - 1) waiting.abort();
  });
  restoring = waiting.signal;
  waiting.signal.onabort = () => growth.disconnect();
  for (const sign of ["wheel", "pointerdown", "keydown"])
    addEventListener(sign, () => waiting.abort(), { signal: waiting.signal });
  scrollTo(0, top);
  if (top) growth.observe(view);
  else waiting.abort();
}

/** Calls `show` whenever the address changes. The page's own links don't load it anew. */
export function follow(show) {
  history.scrollRestoration = "manual";
  // By the time that Back or Forward is announced, the entry that was left can't be written.
  let pause;
  addEventListener("scroll", () => {
    clearTimeout(pause);
    if (restoring?.aborted) pause = setTimeout(keepScroll, SCROLL_PAUSE_MS);
  });
  addEventListener("popstate", () => clearTimeout(pause));
  addEventListener("popstate", show);
  addEventListener("moved", show);
  document.addEventListener("click", (event) => {
    const target = event.target.closest("a[href]");
    if (target?.pathname !== "/" || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    if ("back" in target.dataset) history.back();
    else go(target.href);
  });
}
