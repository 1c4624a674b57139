// Adding or rewording a column, uploading a sheet, and a column's menu.

import { post, send } from "../api.js";
import { el, fill } from "../dom.js";
import { attempt } from "../notices.js";
import { button, field } from "../parts.js";
import { counted } from "../wording.js";

const KINDS = {
  text: "Words, such as a name or an address",
  date: "A date",
  number: "A number or an amount",
  duration: "A length of time",
  clause: "A clause: whole sentences",
  choice: "One of some options",
  yes_no: "Yes or no",
};
const SHEET_BYTES = 5_900_000; // A request may have 8 MB, and base64 takes a third more.

/** Removes a dialog or a menu, and gives the keys back to the grid. */
function leave(box) {
  box.remove();
  const isElsewhere =
    document.querySelector(".review :is(dialog, .menu)") || document.activeElement.matches("input, select");
  if (!isElsewhere) document.querySelector(".review .grid")?.focus({ preventScroll: true });
}

/** Shows a form. `submit` may throw, which keeps it open with the message, or return what to show in its place. */
function dialog(title, action, submit, ...children) {
  const fault = el("p.note.bad", { role: "alert", hidden: true });
  const confirm = el("button.primary", action);
  const close = () => box.close();
  const onsubmit = async (event) => {
    event.preventDefault();
    if (confirm.ariaDisabled) return;
    confirm.ariaDisabled = "true";
    try {
      const outcome = await submit();
      if (!outcome) return close();
      fill(box, el("div.stack", outcome, el("div.row", button("Close", close, { primary: true }))))
        .querySelector("button")
        .focus();
    } catch (error) {
      Object.assign(fault, { hidden: false, textContent: error.message });
    } finally {
      confirm.ariaDisabled = null;
    }
  };
  const box = el(
    "dialog.card.over",
    { "aria-label": title, onclose: () => leave(box) },
    el("form.stack", { onsubmit }, el("h2", title), children, fault, el("div.row", confirm, button("Cancel", close))),
  );
  document.querySelector(".review").append(box);
  box.showModal();
}

const tick = (label, box) => el("label.tick", box, label);

export const restoreColumn = ({ id, revision, ...column }) =>
  send("PUT", `table/columns/${id}`, { ...column, seen: revision });

/** Adds a column, or changes `column`. `done` is called with what the server saved. */
export function editColumn(table, column, done) {
  const name = el("input", {
    value: column?.name,
    required: true,
    maxlength: 500,
    dir: "auto",
    placeholder: "Such as Landlord, Start date or Total",
  });
  const question = el("input", {
    value: column?.question,
    maxlength: 2000,
    dir: "auto",
    placeholder: "Such as: Who lets the premises?",
  });
  const kinds = Object.entries({ ...(!column && { "": "Tell from the name" }), ...KINDS });
  const kind = el(
    "select",
    kinds.map(([value, label]) => el("option", { value, selected: value === (column?.kind ?? "") }, label)),
  );
  const options = el("textarea", { rows: 3, dir: "auto" }, column?.options.join("\n"));
  const many = el("input", { type: "checkbox", checked: column?.many });
  const optionsField = field("Options, one on each line", options);
  const showOptions = () => (options.required = !(optionsField.hidden = kind.value !== "choice"));
  kind.addEventListener("change", showOptions);
  showOptions();
  // A column without a question is asked by its name, and a shorter heading mustn't change its cells.
  const asked =
    column &&
    (column.name.endsWith("?") || ["clause", "choice", "yes_no"].includes(column.kind)
      ? column.name
      : `What is the ${column.name.toLowerCase()}?`);
  if (column) name.addEventListener("input", () => (question.value ||= asked), { once: true });
  let seen = column?.revision;
  async function submit() {
    const listed =
      kind.value === "choice"
        ? options.value
            .split(/[\n|]/)
            .map((line) => line.trim())
            .filter(Boolean)
        : [];
    const body = {
      name: name.value,
      question: question.value,
      kind: kind.value || null,
      many: many.checked,
      options: listed,
    };
    try {
      await done(
        await (column ? send("PUT", `table/columns/${column.id}`, { ...body, seen }) : post("table/columns", body)),
      );
    } catch (error) {
      if (error.code !== "conflict") throw error;
      await table.refresh();
      const now = table.column(column.id);
      if (!now) throw new Error("That column has been removed meanwhile, perhaps in another tab.");
      seen = now.revision;
      throw new Error(
        `Meanwhile another tab has made it “${now.name}”${now.question && `, asking “${now.question}”`}. Save again to replace that.`,
      );
    }
  }
  const restorer = (removed) =>
    button(
      el("bdi", removed.name),
      async () => {
        const restored = await attempt("It wasn't brought back.", () => restoreColumn(removed));
        name.closest("dialog").close();
        if (restored) done(restored);
      },
      { class: "slight" },
    );
  dialog(
    column ? "Edit the column" : "Add a column",
    column ? "Save" : "Add",
    submit,
    field("Name", name),
    field("Question, if the name doesn't say enough", question),
    field("It holds", kind),
    optionsField,
    tick("A cell may hold several values", many),
    column && el("p.small.quiet", "The cells that you have checked stay as they are."),
    !column &&
      table.removed.length > 0 &&
      el("p.small.quiet", "Or bring back a removed one, with its checks: ", table.removed.map(restorer)),
  );
}

export function uploadSheet(done) {
  const file = el("input", { type: "file", required: true, accept: ".csv,.tsv,.txt,.xlsx,.xlsm" });
  const none = el("input", { type: "checkbox" });
  async function submit() {
    const [sheet] = file.files;
    if (sheet.size > SHEET_BYTES)
      throw new Error("A sheet may have 5.9 MB. Save a copy with only the rows that you filled.");
    const read = await new Promise((resolve, reject) => {
      const reader = Object.assign(new FileReader(), {
        onload: () => resolve(reader.result),
        onerror: () => reject(new Error("The file can't be read. Choose it again.")),
      });
      reader.readAsDataURL(sheet);
    });
    const { columns, cells, remarks, warnings } = await post("table/upload", {
      name: sheet.name,
      content: read.split("base64,")[1] ?? "",
      empty_means_none: none.checked,
    });
    await done();
    return [
      el("h2", `Added ${counted(columns, "column")} and ${counted(cells, "checked cell")}`),
      remarks.map((text) => el("p.small.quiet", text)),
      warnings.map((text) => el("p.note.warn.small", text)),
    ];
  }
  dialog(
    "Upload a sheet",
    "Upload",
    submit,
    el(
      "p.quiet.small",
      "A CSV file or an Excel workbook, with a column that names the documents. Its other columns are added, and its cells count as checked. No cell that you have checked here is replaced. A list of columns, with name, question and kind, works too.",
    ),
    field("The sheet", file),
    tick("In the rows that I filled, an empty cell means that the document doesn't say", none),
  );
}

/** Shows buttons under `anchor`, until one is pressed or anything else is. An item is [label, action] or an element. */
export function menu(anchor, label, items) {
  const choose = (action) => () => {
    box.hidePopover();
    action();
  };
  const box = el(
    "div.menu",
    { popover: "auto", role: "dialog", "aria-label": label },
    items.map((item) => (Array.isArray(item) ? button(item[0], choose(item[1]), item[2]) : item)),
  );
  box.addEventListener("toggle", (event) => event.newState === "closed" && leave(box));
  box.addEventListener("keydown", (event) => {
    const [buttons, step] = [[...box.querySelectorAll("button")], { ArrowDown: 1, ArrowUp: -1 }[event.key]];
    if (!step) return;
    event.preventDefault();
    buttons.at((buttons.indexOf(document.activeElement) + step) % buttons.length).focus();
  });
  document.querySelector(".review").append(box);
  box.showPopover();
  const { left, top, bottom } = anchor.getBoundingClientRect();
  const y = bottom + box.offsetHeight > innerHeight ? Math.max(8, top - box.offsetHeight - 4) : bottom + 4;
  Object.assign(box.style, {
    left: `${Math.max(8, Math.min(left, innerWidth - box.offsetWidth - 8))}px`,
    top: `${y}px`,
  });
  box.querySelector("button")?.focus();
}
