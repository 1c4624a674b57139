// What stands above and below the grid: the search, the filter, the download, and how things stand.

import { link } from "../address.js";
import { el, fill } from "../dom.js";
import { notify } from "../notices.js";
import { button } from "../parts.js";
import { status } from "../status.js";
import { counted, path } from "../wording.js";
import { menu } from "./dialogs.js";
import { sign } from "./grid.js";
import { STATES, isBusy } from "./model.js";

const MANY_CELLS = 50_000; // Searching more at each letter would hold up the typing.
const TYPING_PAUSE_MS = 150;
const SETTLED = Object.keys(STATES).filter((state) => state !== "waiting");
const FILTERS = {
  "": "All rows",
  unchecked: "Not checked",
  ...Object.fromEntries(SETTLED.map((state) => [state, STATES[state].name])),
  moved: "Just changed",
};
/** After a number of cells, where the state's own name wouldn't fit the sentence. */
const AFTER_A_COUNT = { unread: "in files not read", flagged: "in changed documents" };
const KEYS = [
  ["Arrows", "Move. With Ctrl, to the edge"],
  ["Enter", "Accept or save, and go down"],
  ["Shift+Enter", "The same, and go along the row"],
  ["Any letter", "Type a value. F2 edits it"],
  ["Del", "Not in the document"],
  ["Alt+1 to 9", "Take another likely value"],
  ["Ctrl+Enter", "Check next"],
  ["Ctrl+F", "Find in the document"],
  ["/", "Search the table"],
  ["Ctrl+Z", "Undo"],
  ["Esc", "Cancel, or stop"],
];

export class Toolbar {
  #refits = new Map();
  #look = "";

  /** `on` has `arrange(changes)`, `add()`, `upload()`, `checkNext()` and `undo()`. */
  constructor(table, on) {
    Object.assign(this, { table, on });
    let pause;
    const searchSoon = () => {
      clearTimeout(pause);
      const search = () => on.arrange({ search: this.search.value });
      if (table.rows.length * table.columns.length > MANY_CELLS) pause = setTimeout(search, TYPING_PAUSE_MS);
      else search();
    };
    this.search = el("input", {
      type: "search",
      placeholder: "Search the table",
      "aria-label": "Search the table",
      oninput: searchSoon,
    });
    this.filter = el(
      "select",
      { "aria-label": "Show only", onchange: () => on.arrange({ state: this.filter.value, only: "" }) },
      Object.entries(FILTERS).map(([value, label]) => el("option", { value }, label)),
    );
    this.scope = el("span");
    const download = button("Download", () => this.#offerDownloads(download), { "aria-haspopup": "dialog" });
    this.undo = button("Undo", on.undo, { title: "Ctrl+Z", disabled: true, "data-repeats": true });
    this.needColumns = [
      this.search,
      this.filter,
      download,
      button("Check next", on.checkNext, { primary: true, title: "Ctrl+Enter" }),
    ];
    this.element = el(
      "div.toolbar.row.apart",
      el("div.row", el("h1", el("bdi", status.documents.name)), this.search, this.filter, this.scope),
      el(
        "div.row",
        this.undo,
        button("Add a column", on.add),
        button("Upload a sheet", on.upload),
        this.needColumns.slice(2),
      ),
    );
    this.counts = el("div.row.legend");
    this.news = el("p.news", { role: "status" });
    this.place = el("span.kept");
    const keys = button("Keys", () => this.#showKeys(keys), { class: "slight" });
    this.footer = el("div.standing.row.apart", this.counts, this.news, el("div.row", this.place, keys));
  }

  draw() {
    const { table } = this;
    for (const control of this.needColumns) control.disabled = !table.columns.length;
    this.filter.value = table.view.state;
    const only = table.view.state && table.column(table.view.only);
    const counts = table.count();
    const look = JSON.stringify([counts, only?.name, table.file]);
    this.#tellNews(counts);
    if (look === this.#look) return;
    this.#look = look;
    fill(
      this.scope,
      only &&
        button(["in ", el("bdi", only.name), " ×"], () => this.on.arrange({ state: "", only: "" }), {
          class: "slight",
          title: "Show all rows",
        }),
    );
    const listed = SETTLED.filter((state) => counts[state] > 0);
    const count = (state) =>
      button(
        [
          sign(state),
          `${counts[state].toLocaleString("en")} ${AFTER_A_COUNT[state] ?? STATES[state].name.toLowerCase()}`,
        ],
        () => this.on.arrange({ state, only: "" }),
        { class: "slight", title: "Show only the rows with such a cell" },
      );
    fill(
      this.counts,
      listed.map(count),
      status.documents.partly_read > 0 &&
        link({ view: "documents" }, `${counted(status.documents.partly_read, "file")} read in part`),
    );
    fill(this.place, "Saved in ", path(table.file));
  }

  /** Says what is being filled, and then what the last refit changed. */
  #tellNews(counts) {
    const { columns } = this.table;
    const busy = columns.filter(isBusy);
    for (const column of columns.filter((each) => !isBusy(each))) {
      const { refits, changed } = column.progress;
      if (refits > (this.#refits.get(column.id) ?? refits)) this.refitted = { column, changed };
      this.#refits.set(column.id, refits);
    }
    const { column, changed } = this.refitted ?? {};
    const learning = busy.find((each) => each.progress.is_learning) ?? busy[0];
    const doing = counts.waiting
      ? `Filling ${counted(counts.waiting, "cell")}…`
      : learning && `Learning “${learning.name}”…`;
    const done = column && `${changed ? counted(changed, "cell") : "No other cell"} changed in “${column.name}”.`;
    const text = counts.waiting && done ? `${done} ${doing}` : (doing ?? done ?? "");
    if (this.news.dataset.text === text) return;
    this.news.dataset.text = text;
    this.news.toggleAttribute("data-busy", busy.length > 0);
    fill(
      this.news,
      text,
      !doing &&
        changed > 0 &&
        button("Show", () => this.on.arrange({ state: "moved", only: column.id }), { class: "slight" }),
    );
  }

  #offerDownloads(anchor) {
    const { waiting } = this.table.count();
    const as = (format) => async () => {
      try {
        const reply = await fetch(`/api/table/download?format=${format}`);
        if (!reply.ok) throw new Error((await reply.json()).error);
        const href = URL.createObjectURL(await reply.blob());
        el("a", { href, download: `${status.documents.name}.${format}` }).click();
        setTimeout(() => URL.revokeObjectURL(href), 60_000);
      } catch (error) {
        notify("bad", [el("b", "Nothing was downloaded."), " ", error.message]);
      }
    };
    menu(anchor, "Download", [
      waiting > 0
        ? el("p.note.warn.small", `${counted(waiting, "cell")} still to be filled would be empty.`)
        : this.table.columns.some(isBusy) &&
          el("p.note.warn.small", "Some cells haven't caught up with your last check."),
      ["Excel workbook", as("xlsx")],
      ["CSV", as("csv")],
      ["JSON Lines", as("jsonl")],
    ]);
  }

  #showKeys(anchor) {
    menu(anchor, "Keys", [
      el(
        "dl.keys.small",
        KEYS.map(([key, meaning]) => [el("dt", el("kbd", key)), el("dd", meaning)]),
      ),
    ]);
  }
}
