// A document beside an answer: its pages, or else our text, with marks, a search and selecting.
// Spans are [start, end] in code points, as the server counts.

import { get } from "./api.js";
import { el, fill } from "./dom.js";
import { Pages } from "./pages.js";
import { button, failure, waiting } from "./parts.js";
import { Passage, laidOut, textOf } from "./passage.js";
import { status } from "./status.js";
import { searchPattern, toPoints, toUnits } from "./words.js";

const KEPT = 12;
const MOST_HITS = 1000;
const fetched = new Map();

/** The server's reply for a document, which is kept until the folder changes. */
export function originalOf(name, version = status.documents.version) {
  const key = JSON.stringify([name, version]);
  if (!fetched.has(key)) {
    fetched.set(key, get("original", { name }));
    fetched.get(key).catch(() => fetched.delete(key));
    if (fetched.size > KEPT) fetched.delete(fetched.keys().next().value);
  }
  return fetched.get(key);
}

export class Original {
  #loaded = null;
  #view = null;
  #marks = [];
  #hits = [];
  #hit = 0;
  #asText = false;
  #zoomed = false;
  #latest = 0;

  /** `onSelect` is called with the span of any words that are selected. */
  constructor(onSelect) {
    this.onSelect = onSelect;
    this.search = el("input", {
      type: "search",
      placeholder: "Find in this document",
      "aria-label": "Find in this document",
    });
    this.search.addEventListener("input", () => this.#find());
    this.search.addEventListener("keydown", (event) => event.key === "Enter" && this.#turn(event.shiftKey ? -1 : 1));
    this.tools = el("div.row");
    this.scroller = el("div.sheets", { tabindex: 0, role: "region", "aria-label": "The document" });
    this.element = el("div.original", el("div.finder", this.search, this.tools), this.scroller);
  }

  /**
   * Opens a document, unless it is open, and goes to the first mark. `marks` are {span, kind},
   * where the kind is "found" or "label". `content` names the text that they count.
   */
  async show(name, marks, content) {
    const mine = ++this.#latest;
    if (this.#loaded?.name !== name || this.#loaded.content !== content) {
      this.clear(waiting("Opening…"));
      this.#latest = mine;
      try {
        const loaded = await originalOf(name, content);
        if (mine !== this.#latest) return;
        this.#loaded = { ...loaded, text: textOf(loaded.blocks) };
      } catch (error) {
        if (mine === this.#latest) this.clear(failure(error, () => this.show(name, marks, content)));
        return;
      }
      this.#marks = [];
      this.#lay();
      this.#find({ go: false });
    }
    this.mark(marks);
    if (marks.length) this.goTo(marks[0].span);
  }

  /** Shows something else in the document's place. */
  clear(...instead) {
    this.#latest++;
    this.#loaded = this.#view = null;
    fill(this.scroller, instead);
    fill(this.tools);
  }

  mark(marks) {
    this.#marks = marks;
    const hit = this.#hits[this.#hit];
    this.#view?.mark(hit ? [...marks, { span: hit, kind: "hit" }] : marks);
  }

  goTo(span) {
    this.#view?.goTo(span);
  }

  #lay() {
    const hasPages = this.#loaded.pages.length > 0 && !this.#asText;
    this.#view = new (hasPages ? Pages : OurText)(this.#loaded, this.scroller, this.onSelect);
    this.scroller.classList.toggle("zoomed", this.#zoomed && hasPages);
    fill(this.scroller, this.#view.element).scrollTo((this.#view.margin ?? 0) * this.#view.element.offsetWidth, 0);
  }

  #find({ go = true } = {}) {
    const pattern = searchPattern(this.search.value);
    const text = this.#loaded?.text ?? "";
    let [units, points] = [0, 0];
    this.#hits = [];
    for (const { 0: found, index } of pattern ? text.matchAll(new RegExp(pattern, "giu")) : []) {
      points += toPoints(text.slice(units, index), index - units);
      units = index;
      if (this.#hits.push([points, points + toPoints(found, found.length)]) === MOST_HITS) break;
    }
    this.#hit = 0;
    this.#turn(0, go);
  }

  #turn(by, go = true) {
    const count = this.#hits.length;
    this.#hit = count ? (this.#hit + by + count) % count : 0;
    this.mark(this.#marks);
    if (count && go) this.goTo(this.#hits[this.#hit]);
    this.#showTools();
  }

  #showTools() {
    if (!this.#loaded) return;
    const [count, { pages, by_ocr: byOcr }] = [this.#hits.length, this.#loaded];
    const focused = this.tools.contains(document.activeElement) && document.activeElement.dataset.tool;
    const tool = (name, label, action, title) =>
      button(label, action, {
        class: "slight",
        "data-tool": name,
        "data-repeats": true,
        title,
        "aria-label": label.length > 1 ? null : title,
      });
    const again = (change) => () => {
      change();
      this.#lay();
      this.#turn(0, false);
      if (this.#marks.length) this.goTo(this.#marks[0].span);
    };
    fill(
      this.tools,
      this.search.value.trim() &&
        el(
          "span.quiet",
          { role: "status" },
          count ? `${this.#hit + 1} of ${count}${count === MOST_HITS ? "+" : ""}` : "Not found",
        ),
      count > 1 && [
        tool("up", "↑", () => this.#turn(-1), "Previous match"),
        tool("down", "↓", () => this.#turn(1), "Next match"),
      ],
      count > 0 &&
        this.onSelect &&
        tool("use", "Use", () => this.onSelect(this.#hits[this.#hit]), "Take these words as the value"),
      pages.length > 0 &&
        !this.#asText &&
        tool(
          "zoom",
          this.#zoomed ? "Fit" : "Zoom",
          again(() => (this.#zoomed = !this.#zoomed)),
        ),
      pages.length > 0 &&
        tool(
          "text",
          this.#asText ? "Pages" : "Text",
          again(() => (this.#asText = !this.#asText)),
          byOcr ? "The text was recognised in a picture, and may have wrong letters" : null,
        ),
    );
    if (focused) this.tools.querySelector(`[data-tool=${focused}]`)?.focus();
  }
}

/** The text as it was read, with the same methods as `Pages`. */
class OurText {
  constructor({ text, blocks }, scroller, onSelect) {
    Object.assign(this, { text, scroller, passage: new Passage(text, { blocks: laidOut(blocks) }) });
    this.element = el("div.paper.document", this.passage.element);
    if (!onSelect) return;
    // The button may be let go outside the text.
    this.element.addEventListener("pointerdown", () =>
      addEventListener("pointerup", () => setTimeout(() => this.#selected(onSelect)), { once: true }),
    );
  }

  mark(marks) {
    this.passage.show(
      Object.fromEntries(marks.map(({ span, kind }, number) => [`${kind}.m${number}`, this.#inUnits(span)])),
    );
  }

  goTo(span) {
    const [words, frame] = [this.passage.rangeOf(this.#inUnits(span)), this.scroller].map((each) =>
      each.getBoundingClientRect(),
    );
    if (words.top < frame.top || words.bottom > frame.bottom)
      this.scroller.scrollTop += words.top - frame.top - frame.height / 4;
  }

  #inUnits = (span) => span.map((at) => toUnits(this.text, at));

  #selected(onSelect) {
    const selection = getSelection();
    if (selection.isCollapsed || !this.element.contains(selection.anchorNode)) return;
    const range = selection.getRangeAt(0);
    let [start, end] = [
      this.passage.offsetOf(range.startContainer, range.startOffset),
      this.passage.offsetOf(range.endContainer, range.endOffset),
    ];
    const isInWord = (at) =>
      at > 0 && /^[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{N}]{2}$/u.test(this.text.slice(at - 1, at + 1));
    while (start < end && /\s/.test(this.text[start])) start++;
    while (start < end && /\s/.test(this.text[end - 1])) end--;
    if (start === end) return;
    while (isInWord(start)) start--;
    while (isInWord(end)) end++;
    selection.removeAllRanges();
    onSelect([toPoints(this.text, start), toPoints(this.text, end)]);
  }
}
