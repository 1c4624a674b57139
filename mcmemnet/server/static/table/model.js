// The page's copy of the table, which asks the server for what has changed, and its order on the screen.

import { get } from "../api.js";
import { searchPattern } from "../words.js";

const BUSY_MS = 350;
const IDLE_MS = 2000;
const byText = new Intl.Collator("en", { numeric: true, sensitivity: "base" }).compare;
const DAYS = { year: 365, month: 30, week: 7, day: 1, hour: 1 / 24 };
const unaccented = (text) => (/[^\0-~]/.test(text) ? text.normalize("NFD").replace(/[\u0300-\u036f]/g, "") : text);
export const GUESSED = ["sure", "unsure", "not_stated"];

/** The names are those of a downloaded table too (tables/sheets/headers.py). */
export const STATES = {
  checked: { sign: "✓", name: "Checked", tone: "good" },
  sure: { sign: "●", name: "Sure", tone: "accent" },
  unsure: { sign: "?", name: "Unsure", tone: "warn" },
  not_stated: { sign: "–", name: "Not in the document", tone: "plain" },
  flagged: { sign: "!", name: "Document changed", tone: "bad" },
  unread: { sign: "✕", name: "File not read", tone: "plain" },
  waiting: { sign: "…", name: "Waiting", tone: "plain" },
};

export const isBusy = ({ progress }) => progress.is_learning || progress.waiting > 0;

export class Table {
  columns = [];
  rows = [];
  /** The numbers of the rows that pass the filter, in their order. */
  shown = [];
  /** `sort` is a column's id or "document", and `by` is "value" or "confidence". `only` is a column's id. */
  view = { sort: "document", by: "value", descending: false, state: "", only: "", search: "" };
  #cells = new Map();
  #order = [];
  #version = "";
  #asking = Promise.resolve();
  #wake = () => {};

  /** `changed` is called after each reply that changes something, with the cells that differ. */
  constructor(changed) {
    this.changed = changed;
  }

  column = (id) => this.columns.find((column) => column.id === id);

  rowOf = (name) => this.numbers.get(name);

  /** Lists by the row's number: `state`, `text`, `unit` and `confidence`. The set `moved` has the rows that the last refit changed. */
  cells = (id) => this.#cells.get(id);

  /** Keeps it up to date, as long as `isWanted`. */
  async watch(isWanted) {
    while (isWanted()) {
      await new Promise((resolve) => {
        this.#wake = resolve;
        setTimeout(resolve, this.columns.some(isBusy) ? BUSY_MS : IDLE_MS);
      });
      // A lost connection is shown at the top of the page.
      if (!document.hidden && isWanted()) await this.refresh().catch(() => {});
    }
  }

  /** After a change of ours: looks now, and then often. */
  async hurry() {
    await this.refresh().catch(() => {});
    this.#wake();
  }

  refresh() {
    const ask = async () => this.#take(await get("table", { since: this.#version }));
    return (this.#asking = this.#asking.then(ask, ask));
  }

  /** Sorts and filters anew. Otherwise rows keep their places as their cells change. */
  arrange(changes = {}) {
    const { sort, by, descending } = Object.assign(this.view, changes);
    const [column, cells] = [this.column(sort), this.cells(sort)];
    const keyOf = (row) => (column ? sortKey(column.kind, by, cells, row) : this.rows[row].document);
    const keys = this.rows.map((_, row) => keyOf(row));
    this.#order = [...keys.keys()].sort((a, b) => compareKeys(keys[a], keys[b], descending ? -1 : 1));
    this.shown = this.#order.filter(this.#filter());
  }

  /** Shows a row even if the filter would hide it. */
  reveal(row) {
    if (!this.shown.includes(row)) this.#widen((each) => each === row);
  }

  /** How many cells are in each state. */
  count() {
    const counts = Object.fromEntries(Object.keys(STATES).map((state) => [state, 0]));
    for (const { id } of this.columns)
      for (const [state, count] of Object.entries(this.cells(id).counts)) counts[state] += count;
    return counts;
  }

  #widen(passes) {
    const before = new Set(this.shown);
    this.shown = this.#order.filter((row) => before.has(row) || passes(row));
  }

  #filter() {
    const { state, only, search } = this.view;
    const pattern = search.trim() && new RegExp(searchPattern(unaccented(search)), "i");
    // An amount is found however it is written: $14,400.00 is kept as 14400.
    const figures = /^\D{0,4}(\d[\d, ]*(?:\.\d+)?) ?%?$/.exec(search.trim())?.[1].replace(/[, ]/g, "");
    const number = figures && `${Number(figures)}`;
    const all = this.columns.map(({ id }) => this.cells(id));
    const filtered = this.column(only) ? [this.cells(only)] : all;
    const states = state === "unchecked" ? GUESSED : [state];
    const isInState = (row) =>
      filtered.some((cells) => (state === "moved" ? cells.moved.has(row) : states.includes(cells.state[row])));
    const isFound = (row) =>
      pattern.test(unaccented(this.rows[row].document)) ||
      all.some((cells) => pattern.test(unaccented(cells.text[row])) || cells.text[row] === number);
    return (row) => (!state || isInState(row)) && (!pattern || isFound(row));
  }

  #take({ version, file, columns, removed, rows, cells }) {
    const isSame = version === this.#version && JSON.stringify(columns) === JSON.stringify(this.columns);
    if (isSame) return;
    const before = this.columns;
    Object.assign(this, { file, columns, removed });
    this.#version = version;
    if (rows) {
      this.rows = rows;
      this.numbers = new Map(rows.map((row, number) => [row.document, number]));
      this.#cells.clear();
    }
    for (const { id, progress } of columns) {
      if (!this.#cells.has(id)) this.#cells.set(id, blank(this.rows.length));
      const kept = this.#cells.get(id);
      if (progress.refits !== before.find((column) => column.id === id)?.progress.refits) kept.moved.clear();
      if (cells[id]) merge(kept, cells[id]);
    }
    if (rows) this.arrange();
    else if (this.view.state || this.view.search) this.#widen(this.#filter());
    this.changed({ cells, isWhole: Boolean(rows), before });
  }
}

const blank = (length) => ({
  state: Array(length).fill("waiting"),
  text: Array(length).fill(""),
  unit: Array(length).fill(""),
  confidence: Array(length).fill(null),
  moved: new Set(),
  counts: { waiting: length },
});

function merge(kept, { row: rows, state, text, unit, confidence }) {
  rows.forEach((row, at) => {
    if (!GUESSED.includes(state[at])) kept.moved.delete(row);
    else if (GUESSED.includes(kept.state[row]) && kept.text[row] !== text[at]) kept.moved.add(row);
    kept.counts[kept.state[row]]--;
    kept.counts[state[at]] = (kept.counts[state[at]] ?? 0) + 1;
    kept.state[row] = state[at];
    kept.text[row] = text[at];
    kept.unit[row] = unit[at];
    kept.hasCents ||= /^-?\d+\.\d\d?$/.test(text[at]);
    kept.confidence[row] = confidence[at];
  });
}

/** Numbers come before texts, and empty cells last in either direction. */
function compareKeys(a, b, direction) {
  if (a === null || b === null) return (a === null) - (b === null);
  if (typeof a !== typeof b) return typeof a === "number" ? -direction : direction;
  return direction * (typeof a === "number" ? a - b : byText(a, b));
}

/** A number, a text, or null for an empty cell. */
function sortKey(kind, by, cells, row) {
  if (by === "confidence") return cells.confidence[row];
  const first = cells.text[row].split("\n", 1)[0];
  if (!first) return null;
  const length = kind === "duration" && /^([\d.]+) (?:\w+ )??(year|month|week|day|hour)/.exec(first);
  if (length) return length[1] * DAYS[length[2]];
  return kind === "number" && Number.isFinite(Number(first)) ? Number(first) : first;
}
