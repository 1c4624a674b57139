// The address says what is shown, so that it can be shared and Back works.

import { el } from "./dom.js";

export const here = () => Object.fromEntries(new URLSearchParams(location.search));

export function address(place) {
  const query = new URLSearchParams(Object.entries(place).filter(([, value]) => value != null));
  return query.size ? `/?${query}` : "/";
}

export const link = (place, ...children) => el("a", { href: address(place) }, children);

/** A link to the view from which this one was opened or, in a new tab, to `place`. */
export const back = (place, ...children) => el("a", { href: history.state?.from ?? address(place), "data-back": Boolean(history.state?.from) }, children);

/** `state` is kept with the browser's history: it is for what is too long for an address. */
export function go(to, state = {}) {
  const same = new URL(to, location).href === location.href && state.passage === history.state?.passage;
  const entry = { ...state, entry: Math.random(), from: same ? history.state?.from : location.href };
  history[same ? "replaceState" : "pushState"](entry, "", to);
  scrollTo(0, 0);
  dispatchEvent(new Event("moved"));
}

/** Calls `show` whenever the address changes. The page's own links don't load it anew. */
export function follow(show) {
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
