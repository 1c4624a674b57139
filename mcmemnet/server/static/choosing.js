// Choosing whole words of a passage: by dragging, by tapping the first and the last, or by keys.
// The page has one choice at a time. It outlasts the browser's selection, which any tap clears.

import { byId, el, fill, speak } from "./dom.js";
import { button } from "./parts.js";
import { quote } from "./wording.js";
import { Words } from "./words.js";

const TAP_LAST = "For more words, pick the last one.";
const BY_TOUCH = "Tap the first word, and then the last.";
const BY_KEYS = "Drag over words, or use the arrows and Shift.";

const choosers = new WeakMap();
let active = null;

export function cancelChoice() {
  if (!active) return;
  if (byId("choice").contains(document.activeElement)) active.passage.element.focus({ preventScroll: true });
  if (active.passage.element.contains(getSelection().anchorNode)) getSelection().removeAllRanges();
  active = null;
  CSS.highlights?.delete("choice");
  fill(byId("choice"));
}

// A choice ends with its passage, however that leaves the page.
new MutationObserver(() => active?.passage.element.isConnected || cancelChoice()).observe(document.body, {
  childList: true,
  subtree: true,
});

export class Chooser {
  #words;
  #ends; // The numbers of the word that stays, and of the one that moves.
  #awaitsLast = false;

  /**
   * `save` is given the chosen span, and resolves to whether it was saved. `add` does likewise for
   * a span that is right besides the label, or else besides the reader's answer.
   */
  constructor(passage, save, add) {
    this.passage = passage;
    this.save = save;
    this.add = add;
    const { element } = passage;
    choosers.set(element, this);
    Object.assign(element, { tabIndex: 0, role: "group", ariaLabel: "Passage, in which to select the answer" });
    element.setAttribute("aria-describedby", "how-to-select");
    element.addEventListener("keydown", (event) => this.#move(event));
    element.addEventListener("click", (event) => this.#tap(event));
    element.addEventListener("unfolded", () => this.redraw());
  }

  get words() {
    return (this.#words ??= new Words(this.passage.text));
  }

  get span() {
    return this.words.span(...this.#ends);
  }

  /** Starts from the label or the reader's answer, or else from the first word. */
  begin() {
    const { label, found } = this.passage.marks;
    this.passage.element.focus({ preventScroll: true });
    this.#step(this.words.within(label ?? found ?? [0, 0]) ?? [0, 0]);
  }

  takeSelection() {
    const { startContainer, startOffset, endContainer, endOffset } = getSelection().getRangeAt(0);
    const span = [this.passage.offsetOf(startContainer, startOffset), this.passage.offsetOf(endContainer, endOffset)];
    const ends = span[0] < span[1] && this.words.within(span);
    if (ends) this.#choose(ends);
  }

  /** Is needed after the passage has been drawn anew. */
  redraw() {
    if (active !== this) return;
    this.passage.reveal(this.span);
    CSS.highlights?.set("choice", new Highlight(this.passage.rangeOf(this.span)));
  }

  #choose(ends, hint = "") {
    active = this;
    this.#ends = ends;
    this.#awaitsLast = hint === TAP_LAST;
    this.redraw();
    const by = (action) => async () => (await action(this.span)) && active === this && cancelChoice();
    const marked = this.passage.marks.label ?? this.passage.marks.found;
    const canAdd = this.add && marked && String(marked) !== String(this.span);
    fill(
      byId("choice"),
      el(
        "div.docked.chosen",
        el("p", el("b", quote(this.passage.text.slice(...this.span))), el("span.hint.quiet.small", hint)),
        el(
          "div.row",
          button("Save as the answer", by(this.save), { primary: true, keys: ["Enter"] }),
          canAdd && button("Also right", by(this.add), { keys: ["A"] }),
          button("Cancel", cancelChoice, { keys: ["Escape"] }),
        ),
      ),
    );
  }

  #tap({ target, clientX: x, clientY: y }) {
    if (target.closest("button")) return;
    if (!getSelection().isCollapsed) return this.takeSelection();
    const caret = document.caretPositionFromPoint?.(x, y);
    const range = caret ? null : document.caretRangeFromPoint(x, y);
    const at = this.passage.offsetOf(caret?.offsetNode ?? range.startContainer, caret?.offset ?? range.startOffset);
    // The caret is between two characters, and either may be the one that was tapped.
    const word = this.words.within([at - 1, at + 1])?.find((number) => this.#covers(number, x, y));
    if (word === undefined) return;
    if (active === this && this.#awaitsLast) this.#choose([this.#ends[0], word]);
    else this.#choose([word, word], TAP_LAST);
  }

  #covers(word, x, y) {
    const span = this.words.spans[word];
    this.passage.reveal(span);
    const boxes = [...this.passage.rangeOf(span).getClientRects()];
    return boxes.some((box) => box.left - 1 <= x && x <= box.right + 1 && box.top - 6 <= y && y <= box.bottom + 6);
  }

  #move(event) {
    const forward = getComputedStyle(this.passage.element).direction === "rtl" ? -1 : 1;
    const by = { ArrowLeft: -forward, ArrowRight: forward, ArrowUp: -1, ArrowDown: 1 }[event.key];
    const bySentence = event.key === "ArrowUp" || event.key === "ArrowDown";
    // Until there is a choice, Up and Down still scroll.
    if (!by || event.altKey || event.metaKey || (bySentence && active !== this)) return;
    event.preventDefault();
    if (active !== this) return this.begin();
    const { words } = this;
    const [fixed, moving] = this.#ends;
    if (event.shiftKey) {
      const endsSentence = (number) => number + 1 === words.spans.length || words.startsSentence(number + 1);
      const stop = by > 0 ? endsSentence : words.startsSentence;
      return this.#step([fixed, words.seek(moving, by, bySentence ? stop : () => true)]);
    }
    const from = by > 0 ? Math.max(fixed, moving) : Math.min(fixed, moving);
    // From several words, the first press goes to the one at that end.
    const stays = fixed !== moving && !bySentence;
    const to = stays
      ? from
      : words.seek(from, by, bySentence ? words.startsSentence : (number) => !words.isPunctuation(number));
    this.#step([to, to]);
  }

  #step(ends) {
    getSelection().removeAllRanges();
    this.#choose(ends, matchMedia("(pointer: coarse)").matches ? BY_TOUCH : BY_KEYS);
    speak(this.passage.text.slice(...this.span));
    const { top, bottom } = this.passage.rangeOf(this.words.spans[ends[1]]).getBoundingClientRect();
    if (top < 80 || bottom > byId("dock").getBoundingClientRect().top) scrollBy(0, top - innerHeight / 3);
  }
}

function selectedIn() {
  const { isCollapsed, anchorNode } = getSelection();
  const inside = anchorNode instanceof Element ? anchorNode : anchorNode?.parentElement;
  return isCollapsed ? undefined : choosers.get(inside?.closest(".passage"));
}

// While the mouse is down nothing appears or unfolds, as that would move the text under it.
let dragging = false;
document.addEventListener("mousedown", () => (dragging = true));
document.addEventListener("dragend", () => (dragging = false));
document.addEventListener("contextmenu", () => (dragging = false));
document.addEventListener("selectionchange", () => dragging || selectedIn()?.takeSelection());
document.addEventListener("mouseup", (event) => {
  dragging = false;
  const chooser = !event.target.closest?.("button") && selectedIn();
  if (!chooser) return;
  chooser.takeSelection();
  if (chooser !== active) return;
  const { startContainer, startOffset, endContainer, endOffset } = chooser.passage.rangeOf(chooser.span);
  getSelection().setBaseAndExtent(startContainer, startOffset, endContainer, endOffset);
});
