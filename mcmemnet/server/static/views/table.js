// The table under review: the grid, with the selected cell and its document beside it.

import { address, here } from "../address.js";
import { post, send } from "../api.js";
import { el, fill } from "../dom.js";
import { attempt, dismiss, notify } from "../notices.js";
import { button, empty, loader } from "../parts.js";
import { status } from "../status.js";
import { CellPanel, store, unplaced } from "../table/cell.js";
import { editColumn, menu, restoreColumn, uploadSheet } from "../table/dialogs.js";
import { Grid, widener } from "../table/grid.js";
import { Table } from "../table/model.js";
import { Rounds, accuracyOf } from "../table/rounds.js";
import { Toolbar } from "../table/toolbar.js";
import { counted, quote } from "../wording.js";

const LOOK_PAUSE_MS = 120;
const sameCell = (one, other) => one?.document === other?.document && one?.column === other?.column;

export function review(root, place) {
  if (!status.table)
    return fill(
      root,
      el("h1", "Table"),
      empty("This server has no documents", [
        "Start it with ",
        el("code", "--documents=FOLDER"),
        " to fill a table from them.",
      ]),
    );
  const view = new ReviewView(root, place);
  loader(
    root,
    "Opening the table…",
    () => view.table.refresh(),
    () => view.start(),
  )();
}

class ReviewView {
  /** For each change of this tab, the latest last: {cell, revision, undo}. */
  #history = [];
  #inView = "";
  #looking = 0;
  #goesAcross = false;
  /** The cell of which a notice says that its entry isn't saved. */
  #leftUnsaved = null;

  constructor(root, place) {
    Object.assign(this, { root, place });
    const table = (this.table = new Table((news) => this.#changed(news)));
    const add = () => editColumn(table, null, (column) => this.#columnSaved(column));
    const upload = () => uploadSheet(() => table.hurry());
    this.grid = new Grid(table, {
      add,
      select: (cell) => this.#pick(cell),
      edit: () => this.panel.type({ keeping: true }),
      menu: (column, anchor) => this.#showMenu(column, anchor),
      look: (documents, columns) => this.#look(documents, columns),
    });
    this.panel = new CellPanel(table, {
      saved: (...saved) => this.#saved(...saved),
      left: ({ document, column }) => {
        this.#leftUnsaved = { document, column };
        notify(
          "warn",
          ["Your entry for ", quote(document), " isn't saved yet."],
          button("Go back to it", () => (dismiss(), this.#pick({ document, column }))),
        );
      },
      done: () => this.grid.element.focus({ preventScroll: true }),
    });
    this.rounds = new Rounds(table, (detail) =>
      this.#select({ document: detail.document, column: detail.column }, detail),
    );
    this.toolbar = new Toolbar(table, {
      add,
      upload,
      arrange: (changes) => this.#arrange(changes),
      checkNext: () => this.rounds.start(null),
      undo: () => this.#undo(),
    });
    this.side = el(
      "aside.side",
      { "aria-label": "The selected cell" },
      this.rounds.banner,
      this.panel.element,
      this.rounds.accuracy,
    );
    const resize = (width) => {
      localStorage.setItem("side", width);
      this.side.style.setProperty("--side", `${width}px`);
    };
    if (localStorage.getItem("side")) resize(localStorage.getItem("side"));
    this.side.append(widener(() => this.side, -1, resize));
    this.welcome = el(
      "div.welcome",
      empty(
        "What do you want to know from each document?",
        "Add a column, and it is filled with quotes that you can check against the originals. Each cell that you accept or correct teaches the rest of its column.",
      ),
      el("div.row", button("Add a column", add, { primary: true }), button("Upload a half-filled sheet", upload)),
    );
    this.noRows = el("div.no-rows");
  }

  start() {
    this.element = el(
      "div.review",
      this.toolbar.element,
      el("div.desk", el("div.sheet-area", this.grid.element, this.noRows), this.side, this.welcome),
      this.toolbar.footer,
    );
    fill(this.root, this.element);
    const left = new AbortController();
    const whileHere = (listener) => (event) => (this.root.isConnected ? listener(event) : left.abort());
    addEventListener(
      "keydown",
      whileHere((event) => this.#press(event)),
      { capture: true, signal: left.signal },
    );
    addEventListener(
      "copy",
      whileHere((event) => this.#copy(event)),
      { signal: left.signal },
    );
    addEventListener(
      "beforeunload",
      whileHere((event) => this.panel.hasUnsaved && event.preventDefault()),
      { signal: left.signal },
    );
    this.#changed({ cells: {}, isWhole: true });
    this.table.watch(() => this.root.isConnected);
  }

  #changed({ cells, isWhole }) {
    if (!this.element) return;
    const { table, grid } = this;
    const { document, column } = grid.selected ?? this.place;
    const [row, hasCells] = [table.rowOf(document), table.columns.length > 0 && table.rows.length > 0];
    this.side.hidden = !hasCells;
    this.welcome.hidden = table.columns.length > 0;
    if (!hasCells) grid.selected = null;
    else if (!grid.selected || row === undefined || !table.column(column)) {
      this.rounds.stop();
      const cell = {
        document: table.rows[row ?? table.shown[0] ?? 0].document,
        column: (table.column(column) ?? table.columns[0]).id,
      };
      this.#select(cell, null, { focus: !grid.selected && !this.element.querySelector("dialog") });
    } else if (isWhole || cells[column]?.row.includes(row)) this.panel.reload();
    this.#draw();
  }

  #draw() {
    const { rows, shown } = this.table;
    this.grid.draw();
    this.toolbar.draw();
    this.rounds.draw(this.grid.selected);
    this.toolbar.undo.disabled = !this.#history.length;
    this.noRows.hidden = shown.length > 0;
    if (!shown.length)
      fill(
        this.noRows,
        rows.length
          ? empty("No row matches", "Change the search, or show all rows.")
          : empty(
              "There are no documents yet",
              "Put some files into the folder: they are picked up without a restart.",
            ),
      );
  }

  /** The person's own choice of a cell, which ends any round. */
  #pick(cell) {
    if (!sameCell(cell, this.grid.selected)) this.rounds.stop();
    else if (this.rounds.current) return;
    this.#select(cell);
    const [cells, row] = [this.table.cells(cell.column), this.table.rowOf(cell.document)];
    if (cells && cells.state[row] !== "waiting") this.panel.pickedAs = cells.text[row];
  }

  #select(cell, offered = null, { focus = true } = {}) {
    Object.assign(this.panel, { asOffered: Boolean(offered), pickedAs: null });
    this.grid.select(cell);
    this.panel.open(cell, offered);
    if (focus) this.grid.element.focus({ preventScroll: true });
    this.#draw();
  }

  #arrange(changes) {
    this.table.arrange(changes);
    this.grid.element.scrollTop = 0;
    const { shown, rows, view } = this.table;
    const isHidden =
      shown.length > 0 && this.grid.selected && !shown.includes(this.table.rowOf(this.grid.selected.document));
    if (isHidden || (shown.length > 0 && (changes.sort || changes.only))) {
      this.rounds.stop();
      const column = this.table.column(changes.sort ?? view.only)?.id ?? this.grid.selected?.column;
      if (column)
        this.#select({ document: rows[shown[0]].document, column }, null, {
          focus: !("search" in changes) && document.activeElement !== this.toolbar.filter,
        });
    }
    this.#draw();
  }

  /** Tells the server what is in view, and the address what is selected, once they have stopped moving. */
  #look(documents, columns) {
    const { selected } = this.grid;
    const inView = JSON.stringify([documents, columns, selected]);
    if (inView === this.#inView) return;
    this.#inView = inView;
    clearTimeout(this.#looking);
    this.#looking = setTimeout(() => {
      if (!this.root.isConnected || !selected) return;
      history.replaceState(history.state, "", address({ ...here(), view: "table", ...selected }));
      post("table/in_view", { documents: [selected.document, ...documents].slice(0, 500), columns }).catch(() => {}); // They are filled anyway.
    }, LOOK_PAUSE_MS);
  }

  /** `revision` is null if the cell was checked already, and nothing had to be stored. */
  async #saved(before, revision, values) {
    const cell = { document: before.document, column: before.column };
    if (revision) {
      const earlier =
        before.checked?.values.map((value) => (before.state === "flagged" ? unplaced(value) : value)) ?? null;
      const undo = async (change) => {
        const now = await store({ ...before, revision: change.revision }, earlier);
        const previous = this.#history.findLast((each) => sameCell(each.cell, cell));
        if (previous?.revision === before.revision) previous.revision = now;
        this.#pick(cell);
      };
      this.#history.push({ cell, revision, undo });
    }
    if (sameCell(cell, this.#leftUnsaved)) {
      this.#leftUnsaved = null;
      dismiss();
    }
    this.table.hurry();
    if (!sameCell(cell, this.grid.selected)) return;
    const below = this.#following(cell);
    if (values && this.rounds.current) {
      await Promise.all([this.panel.open(cell), this.rounds.next()]);
    } else this.#select(values && below ? below : cell);
  }

  /** The cell below or, after Shift+Enter, the next in the row and then the next row's first. */
  #following(cell) {
    const [below, beside] = ["ArrowDown", "ArrowRight"].map((key) => this.grid.after({ key }));
    if (!this.#goesAcross || !below) return below;
    if (!sameCell(beside, cell)) return beside;
    return sameCell(below, cell) ? cell : { ...below, column: this.table.columns[0].id };
  }

  async #undo() {
    const change = this.#history.pop();
    if (!change) return;
    dismiss();
    await attempt("That wasn't undone.", () => change.undo(change));
    await this.table.hurry();
    this.#draw();
  }

  async #columnSaved({ id }) {
    await this.table.hurry();
    const { shown, rows } = this.table;
    const document = this.grid.selected?.document ?? rows[shown[0]]?.document;
    // The dialog gives the focus back as it closes.
    if (document && this.table.column(id)) setTimeout(() => this.#pick({ document, column: id }));
  }

  async #remove(column) {
    const checked = this.table.cells(column.id).counts.checked ?? 0;
    const removed = await attempt("The column wasn't removed.", () =>
      send("DELETE", `table/columns/${column.id}`, undefined, { seen: column.revision }),
    );
    if (removed) {
      const change = { undo: () => restoreColumn(removed) };
      this.#history.push(change);
      const undo = () => {
        this.#history = [...this.#history.filter((each) => each !== change), change];
        return this.#undo();
      };
      notify(
        "plain",
        ["Removed ", quote(column.name), checked ? `, with ${counted(checked, "checked cell")}.` : "."],
        button("Undo", undo),
      );
    }
    await this.table.hurry();
  }

  #showMenu(column, anchor) {
    const sort = (changes) => () =>
      this.#arrange({ sort: column?.id ?? "document", by: "value", descending: false, ...changes });
    const sorting = [
      ["Sort ascending", sort({})],
      ["Sort descending", sort({ descending: true })],
    ];
    if (!column) return menu(anchor, "Document", sorting);
    menu(anchor, column.name, [
      el("div.about", column.question && el("p.small.quiet", { dir: "auto" }, column.question), accuracyOf(column)),
      ["Check next in this column", () => this.rounds.start(column.id)],
      ["Check at random", () => this.rounds.start(column.id, true)],
      el("hr"),
      ...sorting,
      ["Least sure first", sort({ by: "confidence" })],
      ["Show only unsure", () => this.#arrange({ state: "unsure", only: column.id })],
      el("hr"),
      ["Rename or reword", () => editColumn(this.table, column, (saved) => this.#columnSaved(saved))],
      ["Remove", () => this.#remove(column), { class: "danger" }],
    ]);
  }

  #copy(event) {
    const { selected, element } = this.grid;
    if (!selected || document.activeElement !== element || !getSelection().isCollapsed) return;
    event.clipboardData.setData(
      "text/plain",
      this.table.cells(selected.column).text[this.table.rowOf(selected.document)],
    );
    event.preventDefault();
  }

  /** Takes the keys before the rest of the page, where a letter is a shortcut. Here it is typed. */
  #press(event) {
    const { target, key, code } = event;
    if (
      !key ||
      event.isComposing ||
      target.closest("dialog") ||
      this.element.querySelector(".menu") ||
      !this.grid.selected
    )
      return;
    const { panel, grid } = this;
    const isCommand = event.ctrlKey || event.metaKey;
    const inField = target.closest("input, select, textarea");
    const onControl = inField || target.closest("a, button, summary");
    const act = (action) => {
      event.preventDefault();
      event.stopPropagation();
      action();
    };
    // A key that is held down must not check cell after cell.
    const once = (action) => act(() => event.repeat || action());
    if (key === "Enter") this.#goesAcross = event.shiftKey;
    if (key === "Escape") {
      if (target.type === "search" && target.value) return;
      return act(() =>
        inField && target !== panel.box
          ? grid.element.focus()
          : (panel.discard() || this.rounds.stop(), grid.element.focus()),
      );
    }
    if (isCommand && key === "Enter") return once(() => this.rounds.start(null));
    if (isCommand && code === "KeyF" && target !== panel.original.search)
      return act(() => panel.original.search.select());
    if (key === "Enter" && target === this.toolbar.search) return act(() => grid.element.focus());
    if (key === "Enter" && target === panel.box && event.repeat) return event.preventDefault();
    if (inField) return;
    if (isCommand && key.toLowerCase() === "z" && !event.shiftKey) return once(() => this.#undo());
    if (event.altKey && !isCommand && /^Digit[1-9]$/.test(code)) return once(() => panel.pickOther(code.at(-1) - 1));
    const moved = !event.altKey && target !== panel.original.scroller && grid.after(event);
    if (moved) return act(() => this.#pick(moved));
    if (isCommand && !event.altKey) return;
    if (key === "Enter" && !onControl) return once(() => panel.accept());
    if (["Delete", "Backspace"].includes(key)) return once(() => panel.sayNone());
    if (key === "F2") return act(() => panel.type({ keeping: true }));
    if (key === "/") return act(() => this.toolbar.search.select());
    if ([...key].length === 1 && key !== " ") {
      event.stopPropagation();
      panel.type(); // The letter then lands in the box.
    }
  }
}
