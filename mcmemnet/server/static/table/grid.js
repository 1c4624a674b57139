// Draws the cells that are in view, and moves the selection as a spreadsheet does.

import { el, fill } from "../dom.js";
import { path } from "../wording.js";
import { STATES, isBusy } from "./model.js";

const ROW = 36; // As in table.css, in pixels.
const HEAD = 58;
const SPARE_ROWS = 6;
const WIDTHS = { text: 190, clause: 280, date: 138, number: 138, duration: 130, choice: 140, yes_no: 130 };
const NARROWEST = 80;
const SHOWN_CHARACTERS = 200;

export const sign = (state) =>
  el(`span.sign.${STATES[state].tone}`, { "aria-hidden": "true", "data-state": state }, STATES[state].sign);

/** An edge to drag. `resize` gets the new width of `resized()`, which grows to the right if `direction` is 1. */
export function widener(resized, direction, resize) {
  const edge = el("span.handle", { onlostpointercapture: () => (edge.onpointermove = null) });
  edge.addEventListener("pointerdown", (down) => {
    const width = resized().offsetWidth;
    down.preventDefault();
    edge.setPointerCapture(down.pointerId);
    edge.onpointermove = (event) => resize(Math.round(width + direction * (event.clientX - down.clientX)));
  });
  return edge;
}

export class Grid {
  /** The selected cell, as {document, column}, or null. */
  selected = null;
  #widths = new Map(JSON.parse(localStorage.getItem("widths") ?? "[]"));
  #lefts = [];
  #drawn = new Map();
  #headerDrawn = "";
  #frame = 0;

  /** `on` has `select(cell)`, `menu(column or null, anchor)`, `add()`, `edit()` and `look(documents, columns)`. */
  constructor(table, on) {
    Object.assign(this, { table, on });
    this.header = el("div.line.head", { role: "row", "aria-rowindex": 1 });
    this.body = el("div.lines", { role: "rowgroup" });
    this.element = el("div.grid", { role: "grid", tabindex: 0, "aria-label": "The table" }, this.header, this.body);
    this.element.addEventListener("scroll", () => this.#drawSoon());
    this.body.addEventListener("click", (event) => this.#press(event));
    this.body.addEventListener("dblclick", () => on.edit());
    new ResizeObserver(() => this.#drawSoon()).observe(this.element);
  }

  /** Selects a cell and brings it into view. */
  select(cell) {
    this.selected = cell;
    const [row, at] = [
      this.table.rowOf(cell?.document),
      this.table.columns.findIndex((column) => column.id === cell?.column),
    ];
    if (row !== undefined && at >= 0) {
      this.table.reveal(row);
      this.#measure();
      const { element } = this;
      const top = this.table.shown.indexOf(row) * ROW;
      const room = element.clientHeight - HEAD;
      const isFar = top < element.scrollTop - room / 2 || top > element.scrollTop + 1.5 * room;
      element.scrollTop = isFar ? top - room / 2 : Math.min(top, Math.max(element.scrollTop, top + ROW - room));
      element.scrollLeft = Math.min(
        this.#lefts[at] - this.#lefts[0],
        Math.max(element.scrollLeft, this.#lefts[at + 1] - element.clientWidth),
      );
    }
    this.draw();
  }

  /** The cell to which a key leads, or undefined if it is no key for moving. */
  after({ key, ctrlKey, metaKey }) {
    const [far, page] = [ctrlKey || metaKey ? Infinity : 1, Math.floor((this.element.clientHeight - HEAD) / ROW)];
    const toEnd = far > 1 ? Infinity : 0;
    const step = {
      ArrowUp: [-far, 0],
      ArrowDown: [far, 0],
      ArrowLeft: [0, -far],
      ArrowRight: [0, far],
      PageUp: [-page, 0],
      PageDown: [page, 0],
      Home: [-toEnd, -Infinity],
      End: [toEnd, Infinity],
    }[key];
    const { shown, columns, rows } = this.table;
    if (!step || !shown.length || !columns.length) return undefined;
    const from = [
      shown.indexOf(this.table.rowOf(this.selected?.document)),
      columns.findIndex((column) => column.id === this.selected?.column),
    ];
    const [down, across] = [shown, columns].map((list, axis) =>
      from[axis] < 0 ? 0 : Math.min(Math.max(from[axis] + step[axis], 0), list.length - 1),
    );
    return { document: rows[shown[down]].document, column: columns[across].id };
  }

  draw() {
    const { element, table } = this;
    this.#measure();
    this.#drawHeader();
    const [top, bottom] = [
      Math.floor(element.scrollTop / ROW),
      Math.ceil((element.scrollTop + element.clientHeight - HEAD) / ROW),
    ];
    const across = [...table.columns.keys()].filter(
      (at) =>
        this.#lefts[at + 1] > element.scrollLeft + this.#lefts[0] &&
        this.#lefts[at] < element.scrollLeft + element.clientWidth,
    );
    const drawn = new Map();
    for (
      let place = Math.max(top - SPARE_ROWS, 0);
      place < Math.min(bottom + SPARE_ROWS, table.shown.length);
      place++
    ) {
      const row = table.shown[place];
      const cells = across.map((at) => this.#describe(row, at));
      const look = JSON.stringify([
        place,
        table.rows[row],
        cells,
        this.selected?.document === table.rows[row].document,
      ]);
      drawn.set(look, this.#drawn.get(look) ?? this.#line(place, row, cells));
    }
    // Lines that stay aren't touched, so that a click or a tooltip on one goes on.
    for (const [look, line] of this.#drawn) if (!drawn.has(look)) line.remove();
    let previous = null;
    for (const line of drawn.values()) {
      if (!line.isConnected) previous ? previous.after(line) : this.body.prepend(line);
      previous = line;
    }
    this.#drawn = drawn;
    const active = this.body.querySelector("[aria-selected=true]");
    active
      ? element.setAttribute("aria-activedescendant", active.id)
      : element.removeAttribute("aria-activedescendant");
    this.on.look(
      table.shown.slice(top, bottom).map((row) => table.rows[row].document),
      across.map((at) => table.columns[at].id),
    );
  }

  #drawSoon() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.draw());
  }

  #measure() {
    const { columns, shown } = this.table;
    this.#lefts = [this.#widths.get("document") ?? Math.min(200, Math.round(innerWidth / 3))];
    for (const { id, kind } of columns) this.#lefts.push(this.#lefts.at(-1) + (this.#widths.get(id) ?? WIDTHS[kind]));
    this.element.style.setProperty("--first", `${this.#lefts[0]}px`);
    this.element.style.setProperty("--whole", `${this.#lefts.at(-1)}px`);
    this.body.style.height = `${shown.length * ROW}px`;
    Object.assign(this.element, { ariaRowCount: shown.length + 1, ariaColCount: columns.length + 1 });
  }

  #describe(row, at) {
    const { id, kind } = this.table.columns[at];
    const cells = this.table.cells(id);
    const isSelected = this.selected?.column === id && this.selected.document === this.table.rows[row].document;
    return {
      at,
      id,
      kind,
      state: cells.state[row],
      text:
        kind === "number"
          ? amount(cells.text[row], cells.unit[row], cells.hasCents)
          : cells.text[row].slice(0, SHOWN_CHARACTERS),
      moved: cells.moved.has(row),
      isSelected,
      left: this.#lefts[at],
      right: this.#lefts[at + 1],
    };
  }

  #line(place, row, cells) {
    const { document: name, missing } = this.table.rows[row];
    const line = el(
      "div.line",
      {
        role: "row",
        "aria-rowindex": place + 2,
        "data-document": name,
        "data-current": this.selected?.document === name,
      },
      el(
        "div.name",
        { role: "rowheader", "aria-colindex": 1, "data-missing": Boolean(missing) },
        el("span.number", `${place + 1}`),
        path(name),
      ),
      cells.map(({ at, id, kind, state, text, moved, isSelected, left, right }) => {
        const nothing = { unread: "file not read", waiting: "" }[state] ?? "none";
        const cell = el(
          "div.cell",
          {
            role: "gridcell",
            id: `cell-${row}-${at}`,
            "aria-colindex": at + 2,
            "aria-selected": String(isSelected),
            "data-column": id,
            "data-state": state,
            "data-kind": text ? kind : null,
            "data-moved": moved,
            title: text.length > 18 ? text : state === "unread" ? missing : null,
          },
          sign(state),
          el(text ? "bdi.words" : "span.words.nothing", text.replaceAll("\n", " · ") || nothing),
          el("span.unseen", `, ${STATES[state].name}${moved ? ", just changed" : ""}`),
        );
        Object.assign(cell.style, { left: `${left}px`, width: `${right - left}px` });
        return cell;
      }),
    );
    line.style.top = `${place * ROW}px`;
    return line;
  }

  #drawHeader() {
    const { columns, view, rows, shown } = this.table;
    const heads = [
      {
        id: "document",
        name: "Document",
        below:
          shown.length === rows.length
            ? rows.length.toLocaleString("en")
            : `${shown.length.toLocaleString("en")} of ${rows.length.toLocaleString("en")}`,
      },
      ...columns.map((column) => ({
        id: column.id,
        name: column.name,
        question: column.question,
        below: summary(column, this.table.cells(column.id).counts),
        isBusy: isBusy(column),
      })),
    ];
    const look = JSON.stringify(heads.map(({ id }) => id));
    if (look !== this.#headerDrawn) {
      fill(
        this.header,
        heads.map((head, at) => this.#head(head.id, at)),
        columns.length > 0 &&
          el(
            "div.adder",
            { role: "columnheader" },
            el(
              "button",
              { type: "button", onclick: this.on.add, "aria-label": "Add a column", title: "Add a column" },
              "+",
            ),
          ),
      );
    }
    this.#headerDrawn = look;
    heads.forEach(({ id, name, question, below, isBusy: busy }, at) => {
      const head = this.header.children[at];
      const texts = [
        name,
        view.sort === id && (id !== "document" || view.descending) ? (view.descending ? "↓" : "↑") : "",
        below,
      ];
      head
        .querySelectorAll("[data-part]")
        .forEach((part, number) => part.textContent === texts[number] || (part.textContent = texts[number]));
      head.ariaSort = view.sort === id ? (view.descending ? "descending" : "ascending") : null;
      head.title = question || name;
      head.toggleAttribute("data-busy", Boolean(busy));
      head.toggleAttribute("data-current", this.selected?.column === id);
      if (at) head.style.width = `${this.#lefts[at] - this.#lefts[at - 1]}px`;
    });
  }

  #head(id, at) {
    const part = (kind) => el(kind, { "data-part": true });
    const opener = el(
      "button",
      { type: "button", "aria-haspopup": "dialog", onclick: () => this.on.menu(this.table.column(id), opener) },
      el("span.title", part("bdi"), part("span.arrow")),
      part("span.below"),
    );
    const resize = (width) => {
      this.#widths.set(id, Math.max(NARROWEST, width));
      localStorage.setItem("widths", JSON.stringify([...this.#widths]));
      this.#drawSoon();
    };
    const head = el(
      at ? "div.heading" : "div.heading.name",
      { role: "columnheader", "aria-colindex": at + 1 },
      opener,
      widener(() => head, 1, resize),
    );
    return head;
  }

  #press({ target }) {
    const column = target.closest(".cell")?.dataset.column ?? this.selected?.column ?? this.table.columns[0]?.id;
    const name = target.closest(".line")?.dataset.document;
    if (name !== undefined && column) this.on.select({ document: name, column });
  }
}

/** A number with its unit. Where its column has cents it has too, so that the figures line up. */
export function amount(text, unit = "", hasCents = false) {
  const [, minus, whole, fraction = ""] = /^(-?)(\d+)(?:\.(\d+))?$/.exec(text) ?? [];
  if (!whole) return text;
  // Four figures alone may be a year.
  const grouped = whole.length > 4 || unit || hasCents ? whole.replace(/\B(?=(\d{3})+$)/g, ",") : whole;
  const figures = [grouped, fraction.padEnd(hasCents ? 2 : 0, "0")].filter(Boolean).join(".");
  return /^(%|per)/i.test(unit) ? `${minus}${figures}%` : `${minus}${unit}${/\p{L}$/u.test(unit) ? " " : ""}${figures}`;
}

/** The line under a column's name. */
function summary({ audit, progress }, counts) {
  if (progress.error) return "Couldn't be learned";
  if (audit?.can_tell)
    return `${Math.floor(100 * audit.interval[0] + 1e-6)}–${Math.ceil(100 * audit.interval[1])}% right`;
  if (counts.waiting) return "Filling…";
  const parts = ["checked", "unsure"].filter((state) => counts[state]);
  return (
    parts
      .map((state) => `${counts[state].toLocaleString("en")} ${state === "checked" && parts.length > 1 ? "✓" : state}`)
      .join(" · ") || "None checked"
  );
}
