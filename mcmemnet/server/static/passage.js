// Shows a text with its marks, and folds what is far from them. Spans are in UTF-16 units.

import { el, fill } from "./dom.js";
import { counted } from "./wording.js";

const BETWEEN_BLOCKS = "\n\n";
const LEAST_FOLDED = 100;
const BLANK_LINES = /((?:[ \t]{0,8}\r?\n){2,})/;
const BETWEEN_SENTENCES = /[.!?]\s+|。|\n\s*\n\s*/g;

/** The text of a document's blocks, which its offsets count. */
export const textOf = (blocks) => blocks.map((block) => block.text).join(BETWEEN_BLOCKS);

/** A document's blocks, as `Passage` takes them. */
export function laidOut(blocks) {
  let at = 0;
  return blocks.map(({ text, headings, page }, number) => {
    const span = [at, at + text.length];
    at = span[1] + BETWEEN_BLOCKS.length;
    const tag = text === headings.at(-1) ? `h${Math.min(headings.length + 1, 4)}` : "p";
    const turned = page && page !== blocks[number - 1]?.page;
    return { span, page, element: el(tag, { dir: "auto", "data-page": turned ? page : null }) };
  });
}

export class Passage {
  #runs = []; // Each text node, with the offset at which it starts.
  #folds = [];
  #opened = [];

  /**
   * `context` is how many characters stay in view on each side of a mark. `blocks` divides the
   * text into elements, as {span, element}; without it, it is one paragraph.
   */
  constructor(text, { context = Infinity, blocks } = {}) {
    this.text = text;
    this.context = context;
    this.element = el(
      "div.passage",
      { dir: "auto" },
      blocks?.map((block) => block.element),
    );
    this.blocks = blocks ?? [{ span: [0, text.length], element: this.element }];
  }

  /** `marks` has a span, or nothing, for each class of `mark`, the outermost first. */
  show(marks) {
    const given = Object.entries(marks).filter(([, span]) => span);
    this.marks = marks;
    this.#runs = [];
    this.#folds = this.#far([...given.map(([, span]) => span), ...this.#opened]);
    for (const { span, element } of this.blocks) {
      const parts = [];
      let at = span[0];
      for (const fold of this.#folds) {
        parts.push(this.#marked([at, fold[0]], given), this.#opener(fold));
        at = fold[1];
      }
      fill(element, parts, this.#marked([at, span[1]], given));
    }
  }

  /** Opens any fold that hides a part of `span`. */
  reveal([start, end]) {
    const touched = this.#folds.filter((fold) => fold[0] < end && start < fold[1]);
    this.#opened.push(...touched);
    if (touched.length) this.show(this.marks);
  }

  /** The offset of a place in the page. One outside the text counts as the nearest end of a run. */
  offsetOf(node, offset) {
    const own = this.#runs.find((run) => run.node === node);
    if (own) return own.at + offset;
    const place = new Range();
    place.setStart(node, offset);
    const before = this.#runs.findLast((run) => place.comparePoint(run.node, 0) < 0);
    return before ? before.at + before.node.length : (this.#runs[0]?.at ?? 0);
  }

  /** The range of a span that is in view. */
  rangeOf([start, end]) {
    const first = this.#runs.findLast((run) => run.at <= start);
    const last = this.#runs.findLast((run) => run.at < end);
    const range = new Range();
    range.setStart(first.node, start - first.at);
    range.setEnd(last.node, end - last.at);
    return range;
  }

  #marked([start, end], marks) {
    if (start >= end) return null;
    if (!marks.length) return this.#plain(start, end);
    const [[name, span], ...inner] = marks;
    const [from, to] = span.map((at) => Math.min(Math.max(at, start), end));
    return [
      this.#marked([start, from], inner),
      from < to && el(`mark.${name}`, this.#marked([from, to], inner)),
      this.#marked([to, end], inner),
    ];
  }

  /** Empty lines stay in the text, but are drawn as the gap between two paragraphs. */
  #plain(at, end) {
    return this.text
      .slice(at, end)
      .split(BLANK_LINES)
      .map((text, number) => {
        if (!text) return null;
        const node = new Text(text);
        this.#runs.push({ node, at });
        at += text.length;
        return number % 2 ? el("span.gap", node) : node;
      });
  }

  /** Folds begin and end between sentences where they can, and else between words. */
  #far(kept) {
    if (this.context === Infinity) return [];
    const folds = [];
    let shown = 0;
    // With nothing marked, the beginning is shown.
    for (const [start, end] of kept.length ? kept.sort((a, b) => a[0] - b[0]) : [[0, 2 * this.context]]) {
      const [before, after] = [Math.max(start - this.context, 0), end + this.context];
      if (before > 0)
        folds.push([shown, this.#sentenceStarts(before, start)[0] ?? Math.min(this.#nextWord(before), start)]);
      const last = after < this.text.length ? this.#sentenceStarts(end - 1, after).at(-1) : this.text.length;
      shown = Math.max(shown, last ?? this.#nextWord(after));
    }
    return [...folds, [shown, this.text.length]].filter(([start, end]) => end - start >= LEAST_FOLDED);
  }

  #sentenceStarts(from, to) {
    return Array.from(
      this.text.slice(from, to).matchAll(BETWEEN_SENTENCES),
      (match) => from + match.index + match[0].length,
    );
  }

  #nextWord(at) {
    const restOfWord = /\S{0,40}\p{M}*\s*/uy;
    restOfWord.lastIndex = at;
    return restOfWord.test(this.text) ? restOfWord.lastIndex : this.text.length;
  }

  #opener(fold) {
    const onclick = () => {
      this.element.focus({ preventScroll: true });
      this.reveal(fold);
      this.element.dispatchEvent(new Event("unfolded"));
    };
    const count = this.text
      .slice(...fold)
      .trim()
      .split(/\s+/).length;
    return el(
      "button.fold",
      { type: "button", onclick },
      count > 5 ? `Show ${counted(count, "more word")}` : "Show more",
    );
  }
}
