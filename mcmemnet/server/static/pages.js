// The pages of a PDF or a scan, loaded as they come near, with boxes over the words that are marked.

import { get } from "./api.js";
import { el, fill } from "./dom.js";

const WIDTH_STEP = 400; // Pictures are asked for in a few widths only.
const BESIDE_PRINT = 0.025;
const MOST_ENLARGED = 1.6;
const NEAR_A_WORD = 0.02; // How far from a word a drag may begin, as a share of the page.

const overlap = (one, other) => one[0] < other[1] && other[0] < one[1];

export class Pages {
  #marks = [];
  #dragged = null;
  #heading = 0;

  constructor({ name, pages }, scroller, onSelect) {
    Object.assign(this, { name, scroller, onSelect });
    this.pages = pages.map(({ shape, start, end }, index) => {
      const page = { number: index + 1, span: [start, end], words: [], layer: el("div.marks") };
      page.element = el(
        "div.sheet",
        { "data-number": pages.length > 1 ? `${page.number} / ${pages.length}` : null },
        page.layer,
      );
      page.element.style.aspectRatio = 1 / shape;
      if (onSelect) page.element.addEventListener("pointerdown", (event) => this.#drag(event, page));
      return page;
    });
    this.element = el(
      onSelect ? "div.pages.selectable" : "div.pages",
      this.pages.map((page) => page.element),
    );
    // The print fills the width, and the blank margins are scrolled aside.
    const middle = (sides) => sides.sort((a, b) => a - b)[sides.length >> 1];
    const [left, right] = [middle(pages.map((page) => page.left)), middle(pages.map((page) => page.right))];
    this.margin = Math.max(left - BESIDE_PRINT, 0);
    this.element.style.setProperty(
      "--fit",
      Math.min(Math.max(1 / (right - left + 2 * BESIDE_PRINT), 1), MOST_ENLARGED),
    );
    const nearby = new IntersectionObserver(
      (entries) => {
        if (!this.element.isConnected) return nearby.disconnect();
        for (const { target, isIntersecting } of entries)
          if (isIntersecting) this.#load(this.pages.find((page) => page.element === target));
      },
      { root: scroller, rootMargin: "50% 0px" },
    );
    for (const page of this.pages) nearby.observe(page.element);
  }

  mark(marks) {
    this.#marks = marks;
    for (const page of this.pages) if (page.words.length) this.#draw(page);
  }

  async goTo(span) {
    const mine = ++this.#heading;
    for (const page of this.pages.filter((each) => overlap(each.span, span))) {
      const frame = this.scroller.getBoundingClientRect();
      // So that the pages on the way aren't fetched.
      if (!page.loading) this.scroller.scrollTop += page.element.getBoundingClientRect().top - frame.top;
      await this.#load(page);
      const word = page.words.find((each) => overlap(each, span));
      if (mine !== this.#heading || !this.element.isConnected) return;
      if (!word) continue;
      const sheet = page.element.getBoundingClientRect();
      const [left, top] = [
        sheet.left + word[2] * sheet.width - frame.left,
        sheet.top + word[3] * sheet.height - frame.top,
      ];
      if (top < frame.height * 0.05 || top > frame.height * 0.7) this.scroller.scrollTop += top - frame.height / 3;
      if (left < 0 || left > frame.width * 0.92) this.scroller.scrollLeft += left - frame.width / 4;
      return;
    }
  }

  #load(page) {
    if (page.loading) return page.loading;
    const query = { name: this.name, page: page.number };
    const width = Math.min(
      2800,
      WIDTH_STEP * Math.ceil((Math.max(page.element.clientWidth, 600) * Math.max(devicePixelRatio, 1.5)) / WIDTH_STEP),
    );
    const picture = el("img", {
      src: `/api/original/page?${new URLSearchParams({ ...query, width })}`,
      alt: `Page ${page.number}`,
      draggable: "false",
    });
    picture.onerror = () => picture.replaceWith(el("p.quiet.small", "This page can't be shown. Text shows its words."));
    page.element.prepend(picture);
    page.loading = get("original/words", { ...query, start: page.span[0], end: page.span[1] }).then(
      ({ words }) => {
        page.words = words;
        this.#draw(page);
      },
      () => {}, // The picture fails too, and says so.
    );
    return page.loading;
  }

  #draw(page) {
    const marks = this.#dragged ? [...this.#marks, { span: this.#dragged, kind: "dragged" }] : this.#marks;
    const boxes = marks.flatMap(({ span, kind }) =>
      lines(page.words.filter((word) => overlap(word, span))).map(([left, top, right, bottom]) => {
        const box = el(`span.box.${kind}`);
        box.style.inset = [top, 1 - right, 1 - bottom, left]
          .map((share, side) => `calc(${100 * share}% - ${side % 2 ? 2 : 0.5}px)`)
          .join(" ");
        return box;
      }),
    );
    fill(page.layer, boxes);
  }

  /** A click takes one word, and a drag all from its first to its last, even over pages. */
  #drag(down, page) {
    const first = nearestWord(page, down, NEAR_A_WORD);
    if (!first || down.button !== 0) return;
    const ended = new AbortController();
    const extend = (event) => {
      const over = this.pages.find((each) => each.element.contains(event.target)) ?? page;
      const last = nearestWord(over, event, Infinity) ?? first;
      this.#dragged = [Math.min(first[0], last[0]), Math.max(first[1], last[1])];
      this.mark(this.#marks);
    };
    const end = (event) => {
      const span = this.#dragged;
      ended.abort();
      this.#dragged = null;
      this.mark(this.#marks);
      if (event.type === "pointerup") this.onSelect(span);
    };
    addEventListener("pointermove", extend, { signal: ended.signal });
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, end, { signal: ended.signal });
    extend(down);
  }
}

function nearestWord(page, { clientX, clientY }, within) {
  const sheet = page.element.getBoundingClientRect();
  const [x, y] = [(clientX - sheet.left) / sheet.width, (clientY - sheet.top) / sheet.height];
  let [nearest, least] = [null, within];
  for (const word of page.words) {
    const [, , left, top, right, bottom] = word;
    // Being on a word's line counts for more than being in its column.
    const distance =
      Math.max(left - x, 0, x - right) + (4 * Math.max(top - y, 0, y - bottom) * sheet.height) / sheet.width;
    if (distance < least) [nearest, least] = [word, distance];
  }
  return nearest;
}

/** Joins the boxes of words that follow each other on a line. */
function lines(words) {
  const joined = [];
  for (const [, , left, top, right, bottom] of words) {
    const last = joined.at(-1);
    const middle = (top + bottom) / 2;
    if (last && last[1] < middle && middle < last[3] && left > last[0] && left - last[2] < 0.08) {
      joined[joined.length - 1] = [
        last[0],
        Math.min(last[1], top),
        Math.max(last[2], right),
        Math.max(last[3], bottom),
      ];
    } else joined.push([left, top, right, bottom]);
  }
  return joined;
}
