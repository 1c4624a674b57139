// A key presses the first control that names it in `aria-keyshortcuts`.

import { cancelChoice } from "./choosing.js";
import { byId } from "./dom.js";
import { undo } from "./labelling.js";

const TYPING_PAUSE_MS = 1000;

let lastTyped = -Infinity;

/** In a view with a box that takes typing, a letter is a shortcut only right after Escape. */
const allowLetter = (allowed) => document.body.classList.toggle("letter-allowed", allowed);

export function listenForKeys() {
  const wanted = byId("use-keys");
  wanted.checked = localStorage.getItem("keys") !== "off";
  wanted.addEventListener("change", () => localStorage.setItem("keys", wanted.checked ? "on" : "off"));

  for (const sign of ["pointerdown", "moved", "popstate"]) addEventListener(sign, () => allowLetter(false));
  document.addEventListener("keydown", (event) => {
    // A key that is held down must not label question after question.
    if (event.repeat || event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!event.key || event.key === "Shift" || event.target.closest("dialog")) return;
    const box = document.querySelector("[data-takes-typing]");
    const allowed = document.body.classList.contains("letter-allowed");
    allowLetter(Boolean(box) && event.key === "Escape" && !byId("choice").firstChild);
    if (event.target === box && event.key === "Escape")
      return document.querySelector(".result").focus({ preventScroll: true });
    if (event.target.closest("input:not([type=checkbox]), textarea")) return;
    if (event.key === "Enter" && event.target.closest("a, button, summary")) return;
    const key = nameOf(event);
    const isLetter = event.key.length === 1 && event.key !== " " && key !== "/";
    if (isLetter && box && !allowed) return typeInto(box);
    if (key.length === 1 && !wanted.checked) return;
    // A letter that follows one which means nothing here is part of a word, not a shortcut.
    if (isLetter && event.timeStamp - lastTyped < TYPING_PAUSE_MS) return void (lastTyped = event.timeStamp);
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
    else if (isLetter && box) return typeInto(box);
    else return void (isLetter && (lastTyped = event.timeStamp));
    event.preventDefault();
  });
}

/** The letter that is being pressed then lands in the box, in place of what was there. */
function typeInto(box) {
  cancelChoice();
  box.focus();
  box.select();
}

/** The first click on a button may bring up the next question. The second isn't meant for that. */
export function ignoreDoubleClicks() {
  let beganOnButton = false;
  function filter(event) {
    if (event.type === "mousedown" && event.detail === 1)
      beganOnButton = Boolean(event.target.closest("button:not([data-repeats])"));
    if (!beganOnButton || event.detail < 2) return;
    event.preventDefault();
    event.stopPropagation();
  }
  for (const type of ["mousedown", "click"]) addEventListener(type, filter, { capture: true });
}

/** On a keyboard without Latin letters, a key counts as the one in its place. */
function nameOf({ key, code }) {
  if (key.length > 1) return key;
  return /[ -~]/.test(key) ? key.toUpperCase() : code.replace("Key", "");
}
