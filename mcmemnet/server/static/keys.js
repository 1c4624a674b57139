// A key presses the first control that names it in `aria-keyshortcuts`.

import { byId } from "./dom.js";
import { undo } from "./labelling.js";

export function listenForKeys() {
  const wanted = byId("use-keys");
  wanted.checked = localStorage.getItem("keys") !== "off";
  wanted.addEventListener("change", () => localStorage.setItem("keys", wanted.checked ? "on" : "off"));

  document.addEventListener("keydown", (event) => {
    // A key that is held down must not label question after question.
    if (event.repeat || event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!event.key || event.target.closest("input:not([type=checkbox]), textarea, dialog")) return;
    if (event.key === "Enter" && event.target.closest("a, button, summary")) return;
    const key = nameOf(event);
    if (key.length === 1 && !wanted.checked) return;
    // While words are chosen, Y could be taken to mean those, so the letters of the view rest.
    const within = key !== "/" && byId("choice").firstChild ? byId("choice") : document;
    const control = [...within.querySelectorAll("[aria-keyshortcuts]")].find(
      (each) => each.ariaKeyShortcuts.split(" ").includes(key) && each.ariaPressed !== "true",
    );
    if (control?.matches("input")) {
      control.focus();
      control.select();
    } else if (control) control.click();
    else if (key === "U") undo();
    else return;
    event.preventDefault();
  });
}

/** On a keyboard without Latin letters, a key counts as the one in its place. */
function nameOf({ key, code }) {
  if (key.length > 1) return key;
  return /[ -~]/.test(key) ? key.toUpperCase() : code.replace("Key", "");
}
