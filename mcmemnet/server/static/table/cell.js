// The selected cell beside its document: its values, the other likely ones, and the ways to correct it.

import { get, post, send } from "../api.js";
import { el, fill, speak } from "../dom.js";
import { Original } from "../original.js";
import { button, empty, failure } from "../parts.js";
import { path, percent, quote, shortened } from "../wording.js";
import { amount, sign } from "./grid.js";
import { GUESSED, STATES } from "./model.js";

const SEEN_MS = 250; // Values that have been shown for less can't have been read.
const SURE = 0.9; // As in tables/cells.py.
const keyOf = ({ document, column }) => JSON.stringify([document, column]);
const texts = (values) => JSON.stringify(values.map((value) => value.text));
const isPlaced = (value) => value.start != null;
export const unplaced = ({ text, unit }) => ({ text, unit });
const sentence = (note) => `${note[0].toUpperCase()}${note.slice(1)}.`;

/** Stores a cell's values, or with null takes its check back, and returns its new revision. */
export async function store({ document, column, revision, content }, values, asOffered = false) {
  const given = values?.map(({ text, start, end, unit }) => ({ text, start, end, unit })) ?? null;
  return (
    await send("PUT", "table/cell", { document, column, values: given, seen: revision, content, as_offered: asOffered })
  ).revision;
}

export class CellPanel {
  /** The server's reply for the cell that is shown, or null. */
  detail = null;
  /** Whether "Check next" or the audit led to it. */
  asOffered = false;
  /** The text that the grid showed when the person picked the cell, or null if they didn't. */
  pickedAs = null;
  /** Whether another tab has saved the cell since an entry was begun here. */
  #isOvertaken = false;
  #lastSaved = 0;
  #wanted = null;
  #latest = 0;
  #shownAt = 0;
  #isSaving = false;
  #isReading = false;
  /** While a save leads to the next cell, what is typed is meant for that one. */
  #isMovingOn = false;
  /** What has been entered and not saved, by cell: {values, choices, caution, content, revision}. */
  #drafts = new Map();
  /** What stood in the box when its cell was left, by cell. */
  #typed = new Map();
  #fault = "";
  #look = "";
  #loading = null;

  /** `on` has `saved(before, revision, values)`, `left(cell)` for an unsaved one, and `done()` for when the grid should have the keys. */
  constructor(table, on) {
    Object.assign(this, { table, on });
    this.original = new Original(([start, end]) => {
      this.box.value = "";
      this.#enter({ start, end });
    });
    this.box = el("input", { "aria-label": "Type a value", dir: "auto", autocomplete: "off" });
    this.typing = el("form.typing", { onsubmit: (event) => (event.preventDefault(), this.#submit()) }, this.box);
    this.above = el("div.stack");
    this.below = el("div.stack");
    this.element = el(
      "div.checking",
      el("div.editor.stack", this.above, this.typing, this.below),
      this.original.element,
    );
  }

  get column() {
    return this.table.column(this.detail?.column);
  }

  get #draft() {
    return this.detail && this.#drafts.get(keyOf(this.detail));
  }

  /** What Enter would save. */
  get #values() {
    const { checked, guess, state } = this.detail;
    // A changed document's words have moved, so only the values themselves are kept.
    const own = state === "flagged" ? checked.values.map(unplaced) : (checked ?? guess)?.values;
    return this.#draft?.values ?? own ?? [];
  }

  get hasUnsaved() {
    return this.#drafts.size > 0 || this.#typed.size > 0 || Boolean(this.box.value.trim());
  }

  /** Shows a cell. Its `detail` is fetched unless it is given. */
  open(cell, detail) {
    return (this.#loading = this.#load(cell, detail));
  }

  async #load(cell, detail) {
    if (!this.#wanted || keyOf(cell) !== keyOf(this.#wanted)) {
      if (!this.#isMovingOn) {
        this.#keep(this.#wanted, this.box.value);
        this.box.value = "";
      }
      if (this.#draft) this.on.left(this.#wanted);
      this.box.value ||= this.#typed.get(keyOf(cell)) ?? "";
      this.#typed.delete(keyOf(cell));
      this.detail = null;
      this.#fault = "";
      this.#isOvertaken = false;
      this.element.dataset.loading = "";
    }
    this.#wanted = cell;
    const mine = ++this.#latest;
    try {
      const loaded = detail ?? (await get("table/cell", cell));
      if (mine === this.#latest) this.#take(loaded);
    } catch (error) {
      if (mine !== this.#latest || this.detail) return;
      fill(
        this.above,
        failure(error, () => this.open(cell)),
      );
      fill(this.below);
      this.original.clear();
    }
    if (mine === this.#latest) delete this.element.dataset.loading;
  }

  /** Keeps the typing of a cell that is no longer shown, until the person goes back to it. */
  #keep(cell, text) {
    if (!cell || !text.trim()) return;
    this.#typed.set(keyOf(cell), text);
    this.on.left(cell);
  }

  reload() {
    if (this.#wanted && !this.#isSaving) return this.open(this.#wanted);
  }

  /** Enter: saves what is shown, unless it has only just appeared. */
  async accept() {
    if (this.box.value.trim()) return this.#submit();
    if (!(await this.#hasBeenSeen()) || this.#draft?.choices) return;
    if (this.#draft || !["waiting", "unread"].includes(this.detail.state)) return this.#save(this.#values);
  }

  async sayNone() {
    if (!(await this.#hasBeenSeen())) return;
    this.box.value = "";
    return this.#save([]);
  }

  /** Waits for the cell. A key counts if the person picked it with these values in the grid, or has had time to read them. */
  async #hasBeenSeen() {
    const [wanted, pressedAt] = [this.#wanted, performance.now()];
    if (this.#isReading || this.#isSaving) return false;
    if (!this.detail) await this.#loading;
    if (!this.#shows(wanted)) return false;
    const isAsPicked = this.pickedAs === this.#values.map((value) => value.text).join("\n");
    if (isAsPicked || this.#draft || pressedAt - this.#shownAt >= SEEN_MS) return true;
    this.#fault = "Nothing was saved, as this had only just appeared. Press the key again.";
    this.#draw();
    return false;
  }

  /** Escape: drops what hasn't been saved, and says whether there was any. */
  discard() {
    const had = Boolean(this.box.value || this.#draft);
    this.box.value = this.#fault = "";
    this.#isOvertaken = false;
    if (this.detail) this.#redraft(null);
    return had;
  }

  /** Gives the box the keys, empty or with the cell's one value. */
  type({ keeping = false } = {}) {
    if (keeping && this.detail && !this.column.many) this.box.value ||= this.#values[0]?.text ?? "";
    this.box.focus();
  }

  pickOther(number) {
    this.element.querySelectorAll(".other")[number]?.click();
  }

  #isOwn = (detail) => detail.revision === this.#lastSaved;

  #shows = (cell) => this.detail && keyOf(this.detail) === keyOf(cell);

  #take(detail) {
    const before = this.detail;
    const shown = before && JSON.stringify([texts(this.#values), before.content]);
    const draft = this.#drafts.get(keyOf(detail));
    if (draft && draft.content !== detail.content) this.#drafts.delete(keyOf(detail));
    const begunAt = draft?.revision ?? (this.box.value && !this.#isOwn(detail) ? before?.revision : undefined);
    if (begunAt !== undefined && begunAt !== detail.revision) this.#isOvertaken = true;
    this.detail = detail;
    if (!this.column) return;
    const isNew = shown !== JSON.stringify([texts(this.#values), detail.content]);
    if (isNew || before.revision !== detail.revision) this.#shownAt = performance.now();
    const look = JSON.stringify([detail, this.column.revision, this.#fault]);
    if (before && look === this.#look) return;
    this.#look = look;
    this.#draw();
    if (!detail.has_text)
      this.original.clear(
        empty("This file wasn't read", sentence(detail.guess.note), "You can still type its values."),
      );
    else if (isNew || !before.guess) this.original.show(detail.document, this.#marks(), detail.content);
    else this.original.mark(this.#marks());
  }

  #marks() {
    const kind = this.#draft || this.detail.state === "checked" ? "label" : "found";
    const isFlagged = this.detail.state === "flagged" && !this.#draft;
    const placed = [
      ...(isFlagged ? (this.detail.guess?.values ?? []) : this.#values),
      ...(this.#draft?.choices ?? []),
    ].filter(isPlaced);
    return [...new Map(placed.map(({ start, end }) => [`${start} ${end}`, { span: [start, end], kind }])).values()];
  }

  #redraft(draft) {
    if (draft)
      this.#drafts.set(keyOf(this.detail), {
        ...draft,
        content: this.detail.content,
        revision: this.#draft?.revision ?? this.detail.revision,
      });
    else this.#drafts.delete(keyOf(this.detail));
    this.#draw();
    this.original.mark(this.#marks());
  }

  /** Puts values into the cell: besides the others in a list, and else in their place. */
  #add(values, caution = "") {
    const isReplaced = (old) =>
      values.some(
        (value) =>
          value.text === old.text ||
          (isPlaced(value) &&
            isPlaced(old) &&
            !isJudged(this.column) &&
            value.start < old.end &&
            old.start < value.end),
      );
    this.#fault = "";
    this.#redraft({
      values: this.column.many ? [...this.#values.filter((old) => !isReplaced(old)), ...values] : values.slice(0, 1),
      caution,
    });
    if (values[0] && isPlaced(values[0])) this.original.goTo([values[0].start, values[0].end]);
    this.on.done();
  }

  /** Asks what selected or typed words mean. Returns whether that is clear enough to save at once. */
  async #enter(entry) {
    const { detail } = this;
    if (!detail) return false;
    try {
      const { readings } = await post("table/readings", { document: detail.document, column: detail.column, ...entry });
      if (!this.#shows(detail)) return false;
      if (readings.length > 1 && !this.column.many)
        throw new Error(`${this.column.name} holds one value. Give one, or edit the column so that it holds several.`);
      // Of two ways to read selected words, ours is the one that the folder or the checks show.
      // What is typed may be meant to correct just that, so then the person is asked.
      const ours = [...(detail.guess?.values ?? []), ...(detail.guess?.alternatives ?? [])];
      const settled = ({ values }) => {
        const shared = values.filter((value) =>
          ours.some((one) => one.text === value.text && one.start === value.start),
        );
        return shared.length === 1 && !isJudged(this.column) && values.every((value) => value.start === shared[0].start)
          ? shared
          : values;
      };
      const meanings = readings.map((reading) => (isPlaced(entry) ? settled(reading) : reading.values));
      const open = meanings.find((values) => values.length > 1);
      const caution = readings.find((reading) => reading.caution && !isJudged(this.column))?.caution;
      const evidence = isJudged(this.column) && [...this.#values, ...ours].find(isPlaced);
      if (!readings.length) this.#redraft({ values: [] });
      else
        this.#add(
          meanings
            .filter((values) => values.length === 1)
            .flat()
            .map((value) => (evidence && !isPlaced(value) ? { ...evidence, text: value.text } : value)),
          caution,
        );
      if (open) this.#redraft({ values: this.#values, choices: open, caution });
      this.on.done();
      return !open && !caution && (!this.column.many || !readings.length);
    } catch (error) {
      if (!this.#shows(detail)) return false;
      this.box.value ||= entry.text ?? "";
      this.#fault = error.message;
      this.#draw();
      return false;
    }
  }

  async #submit() {
    if (!this.box.value.trim()) return this.accept();
    if (this.#isReading || this.#isSaving) return;
    const [text, wanted] = [this.box.value, this.#wanted];
    this.box.value = "";
    this.#isReading = true;
    await this.#loading;
    if (!this.detail) await this.reload();
    const isClear = this.#shows(wanted) && (await this.#enter({ text }));
    this.#isReading = false;
    if (isClear) await this.#save(this.#values);
    else if (keyOf(wanted) !== keyOf(this.#wanted)) this.#keep(wanted, text);
    else if (!this.detail) this.box.value ||= text; // The cell couldn't be fetched.
  }

  async #save(values, { replacing = false } = {}) {
    if (this.#isSaving || (this.#isOvertaken && !replacing)) return;
    const before = this.detail;
    const isAsStored =
      before.state === "checked" && !this.#draft && values && texts(values) === texts(before.checked.values);
    if (isAsStored) return this.on.saved(before, null, values);
    this.#isSaving = true;
    try {
      const revision = await store(before, values, this.asOffered);
      this.#drafts.delete(keyOf(before));
      this.#lastSaved = revision;
      this.#isOvertaken = false;
      this.#isSaving = false;
      if (this.#shows(before)) this.#fault = "";
      speak(values ? "Saved." : "Unchecked.");
      this.#isMovingOn = true;
      this.on.saved(before, revision, values);
      this.#isMovingOn = false;
    } catch (error) {
      this.#isSaving = false;
      if (values && !this.#drafts.has(keyOf(before)) && before.state !== "checked" && error.code !== "conflict")
        this.#drafts.set(keyOf(before), { values, content: before.content, revision: before.revision });
      if (!this.#shows(before)) return this.on.left(before);
      this.#fault = `Not saved. ${error.message}`;
      this.#draw();
      if (error.code === "conflict") await this.reload();
    }
  }

  #draw() {
    const { detail, column } = this;
    if (!column) return;
    const hadFocus =
      this.element.querySelector(".editor").contains(document.activeElement) && document.activeElement !== this.box;
    this.box.placeholder = isJudged(column)
      ? "Type an option, or select the words that show it"
      : `Type ${column.many ? "another" : "a"} value, or select words below`;
    const subject = el(
      "div.subject",
      el("h2", { dir: "auto", title: column.question || null }, column.name),
      el("p.small.quiet", path(detail.document)),
    );
    fill(
      this.above,
      el("div.row.apart.headline", subject, this.#badge()),
      this.#shownValues(),
      this.#notes(),
      this.#others(),
    );
    fill(this.below, el("div.row.actions", this.#actions()));
    if (hadFocus) this.on.done();
  }

  #badge() {
    if (this.#draft) return el("span.badge.warn", "Not saved yet");
    const { state, guess } = this.detail;
    const { tone, name } = STATES[state];
    if (!GUESSED.includes(state)) return el(`span.badge.${tone}`, sign(state), name);
    return el(
      `span.badge.${tone}`,
      { title: "The chance that this cell is right" },
      sign(state),
      `${name} · ${percent(guess.confidence)}`,
    );
  }

  #shownValues() {
    if (this.#draft?.choices)
      return el("p.value.quiet", isJudged(this.column) ? "What do those words show?" : "Which is meant?");
    if (this.#values.length)
      return el(
        "ul.values",
        this.#values.map((value) => this.#value(value)),
      );
    const unfilled = !this.#draft && { waiting: "Not filled yet", unread: "No value" }[this.detail.state];
    return el("ul.values", el("li.value.nothing", unfilled || STATES.not_stated.name));
  }

  #notes() {
    const [draft, { state, checked }] = [this.#draft, this.detail];
    const note = !draft && noteOn(this.detail, this.table.rows[this.table.rowOf(this.detail.document)] ?? {});
    const theirs = checked
      ? ["saved ", quote(checked.values.map((value) => value.text).join("; ") || "none")]
      : "unchecked this";
    return [
      note && el(`p.note.small.${state === "checked" ? "plain" : STATES[state].tone}`, sentence(note)),
      draft?.caution &&
        !draft.choices &&
        !this.#isOvertaken &&
        el("p.note.small.warn", draft.caution, " Enter saves it anyway."),
      this.#isOvertaken &&
        el("p.note.small.bad", { role: "alert" }, "Meanwhile another tab has ", theirs, ". Your entry isn't saved."),
      this.#fault && el("p.note.small.bad", { role: "alert" }, this.#fault),
    ];
  }

  #actions() {
    const [draft, values, { state, guess }] = [this.#draft, this.#values, this.detail];
    const withKey = (label, key) => [label, el("kbd", { "aria-hidden": "true" }, key)];
    const cancel = button(withKey("Cancel", "Esc"), () => this.discard());
    const canAccept = draft ? !draft.choices : !["waiting", "unread", "checked"].includes(state);
    if (this.#isOvertaken)
      return [
        draft && canAccept && button("Replace it with mine", () => this.#save(values, { replacing: true })),
        cancel,
      ];
    const accepting = draft ? "Save" : state === "flagged" ? "Keep" : "Accept";
    const saysNone = !values.length && (canAccept || (state === "checked" && !draft));
    return [
      canAccept && button(withKey(accepting, "Enter"), () => this.accept(), { primary: true }),
      !saysNone && button(withKey(STATES.not_stated.name, "Del"), () => this.sayNone()),
      draft && cancel,
      this.column.many &&
        values.length > 1 &&
        button("Clear", () => this.#redraft({ values: [] }), { title: "Begin the list again" }),
      !draft && state === "flagged" && guess && button("Take the new reading", () => this.#save(guess.values)),
      !draft && state === "checked" && button("Uncheck", () => this.#save(null)),
    ];
  }

  #value(value) {
    const shown = this.column.kind === "number" ? amount(value.text, value.unit) : value.text;
    const source = isPlaced(value)
      ? value.quote.replace(/\s+/g, " ") !== shown && el("span.quote", "“", el("bdi", shortened(value.quote)), "”")
      : this.detail.state !== "flagged" && el("span.quote", "no quote");
    const isLong = this.column.kind === "clause" || value.text.length > 80;
    const without = () => this.#redraft({ values: this.#values.filter((other) => other.text !== value.text) });
    const show = () => isPlaced(value) && this.original.goTo([value.start, value.end]);
    return el(
      isLong ? "li.value.long" : this.column.many ? "li.value.listed" : "li.value",
      el("span.said", { onclick: show }, el("bdi", shown), source),
      value.page &&
        (isLong || !this.column.many) &&
        button(`p. ${value.page}`, show, { class: "slight", title: "Show it on its page" }),
      this.column.many && button("×", without, { class: "slight", "aria-label": `Remove ${shortened(value.text)}` }),
    );
  }

  #others() {
    const { guess, state } = this.detail;
    const taken = new Set(this.#values.map((value) => value.text));
    const ours = [...(guess?.values ?? []), ...(guess?.alternatives ?? [])];
    const evidence = this.#values.find(isPlaced) ?? ours.find(isPlaced);
    const options = this.column.kind === "yes_no" ? ["yes", "no"] : this.column.options;
    const likely = [...ours, ...options.map((text) => ({ ...evidence, text, confidence: null }))];
    const others =
      this.#draft?.choices ??
      likely.filter((value) => !taken.has(value.text) && likely.find((first) => first.text === value.text) === value);
    const label = this.#draft?.choices ? "" : state === "flagged" ? "It now reads" : this.column.many ? "Add" : "Or";
    const take = (value) => {
      this.box.value = "";
      this.#add([value]);
    };
    const other = (value, number) =>
      button(
        [
          el("bdi", shortened(value.text)),
          !this.#draft?.choices && value.confidence != null && el("span.quiet", percent(value.confidence)),
        ],
        () => take(value),
        {
          class: "other",
          title: [number < 9 && `Alt+${number + 1}`, value.evidence].filter(Boolean).join(": "),
        },
      );
    return (
      others.length > 0 &&
      el(
        "div.others",
        { role: "group", "aria-label": "Other likely values" },
        label && el("span.quiet.small", label),
        others.map(other),
      )
    );
  }
}

/** Whether its values are options, and not words of the document. */
const isJudged = (column) => ["choice", "yes_no"].includes(column.kind);

/** What a person should know of a cell that its badge doesn't say, as the end of a sentence. */
function noteOn({ state, guess, checked, has_text: hasText }, { missing }) {
  if (missing && hasText) return `${missing}. This is the text that was checked`;
  if (state === "flagged")
    return guess && texts(guess.values) === texts(checked.values)
      ? `${checked.note}, but still reads the same`
      : checked.note;
  // A low percentage speaks for itself.
  return (
    state === "unsure" &&
    (guess.confidence >= SURE || !/examples|checked cells|confidence/.test(guess.note)) &&
    guess.note
  );
}
