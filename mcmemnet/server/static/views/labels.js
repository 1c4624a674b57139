// Every label, to change, remove or download.

import { link } from "../address.js";
import { get } from "../api.js";
import { Chooser } from "../choosing.js";
import { origin, spanOf } from "../correcting.js";
import { el, fill } from "../dom.js";
import { addAnswer, answersOf, edit, onChange, relabel, remove } from "../labelling.js";
import { button, empty, field, form, loader, pager } from "../parts.js";
import { Passage } from "../passage.js";
import { refreshStatus, status } from "../status.js";
import { counted } from "../wording.js";

const FORMATS = { squad: "SQuAD JSON", csv: "CSV", jsonl: "JSON Lines" };
const USES = { train: "For training", validation: "For validation", test: "Held out for testing" };

export function labels(root) {
  const summary = el("div.stack");
  const region = el("div.stack.result", { tabindex: -1 });
  const pages = pager("Search the labels", 20, (options) => reload(options));
  const rewordings = new Map(); // What is being typed, by the label's id. It outlasts a reload of the list.
  const load = () => Promise.all([pages.load("labels"), refreshStatus()]);
  const reload = loader(region, "Loading the labels…", load, ([{ total, labels: found }]) => {
    const hadFocus = region.contains(document.activeElement);
    pages.box.hidden = !status.labels.count;
    fill(summary, summaryOf(status.labels));
    fill(
      region,
      found.map((label) => card(label, reload, rewordings)),
      !total && nothing(),
      pages.controls(total),
    );
    if (hadFocus) region.focus({ preventScroll: true });
  });
  // A label that only changes stays where it is, under the reader's eyes.
  onChange(root, ({ label, previous }) => label?.id === previous?.id || reload({ quietly: true }));
  fill(root, el("h1", "Labels"), summary, pages.box, region);
  reload();
}

function nothing() {
  if (status.labels.count)
    return empty("No label has those words", "The search looks at questions, answers and documents' names.");
  return empty("No labels yet", [
    link({ view: "ask" }, "Ask a question"),
    " and say whether the answer is right, or ",
    link({ view: "quick" }, "label many quickly"),
    ".",
  ]);
}

function summaryOf({ file, count, train, validation, test, misplaced, unreadable }) {
  const downloads = Object.entries(FORMATS).map(([format, name]) =>
    el("a", { href: `/api/labels/download?format=${format}`, download: true }, name),
  );
  return [
    count > 0 && [
      el(
        "p.quiet",
        `${counted(count, "label")} in `,
        el("bdi", file),
        `: ${train} for training, ${validation} for validation and ${test} held out for testing.`,
      ),
      el("p.row.small", el("span.quiet", "Download as"), downloads),
    ],
    misplaced > 0 &&
      el(
        "p.note.warn",
        `The answer of ${counted(misplaced, "label")} isn't in the passage. It teaches nothing, and is downloaded without an offset.`,
      ),
    unreadable.length > 0 &&
      el(
        "div.note.warn",
        el(
          "p",
          `${counted(unreadable.length, "line")} of `,
          el("bdi", file),
          " couldn't be read. Such lines stay in the file, for you to mend in an editor.",
        ),
        unreadable.slice(0, 10).map(({ line, reason }) => el("p.small", `Line ${line}: ${reason}`)),
      ),
  ];
}

function card(label, reload, rewordings) {
  const element = el("article.card.stack", { tabindex: -1, "data-id": label.id });
  // A refused change most often means that another tab came first, so the list is read again.
  const orReload = async (change) =>
    (await change) ||
    void (await get("health").then(
      () => reload({ quietly: true }),
      () => {},
    ));

  function show() {
    const passage = new Passage(label.passage, { context: 60 });
    passage.show({ label: spanOf(label.passage, label) });
    const chooser = new Chooser(
      passage,
      (span) => orReload(relabel(label, span)),
      (span) => orReload(addAnswer(label, span)),
    );
    const [answer, ...others] = label.no_answer ? ["no answer here"] : answersOf(label);
    const heading = el(
      "div.row.apart.headline",
      el("h2", { dir: "auto" }, label.question),
      el("span.badge.plain", USES[label.split]),
    );
    const reword = () => {
      rewordings.set(label.id, rewordings.get(label.id) ?? label.question);
      show();
      element.querySelector("input").focus();
    };
    const misplaced =
      !label.no_answer &&
      !label.end &&
      el("p.note.warn.small", "The passage doesn't have these words. Select the answer in it.");
    fill(
      element,
      el(
        "div.stack.tight",
        rewordings.has(label.id) ? rewording() : heading,
        el("p", el("span.quiet", "Answer: "), el("b", el("bdi", answer))),
        others.map((other) => el("p", el("span.quiet", "Also right: "), el("b", el("bdi", other)))),
        origin(label),
      ),
      misplaced,
      passage.element,
      el(
        "div.row.actions",
        button("Select other words", () => chooser.begin()),
        !label.no_answer && button("No answer here", () => orReload(relabel(label, null))),
        button("Reword the question", reword),
        button("Remove", () => orReload(remove(label)), { class: "danger" }),
      ),
    );
  }

  function rewording() {
    const { id } = label;
    const box = el("input", {
      value: rewordings.get(id),
      required: true,
      dir: "auto",
      oninput: () => rewordings.set(id, box.value),
    });
    const close = () => rewordings.delete(id) && redraw();
    async function submit() {
      if (await orReload(edit(label, { question: box.value.trim() }))) close();
      else document.querySelector(`article[data-id="${id}"] input`)?.focus();
    }
    return form(
      submit,
      field("Question", box),
      el("div.row.actions", el("button.primary", "Save the question"), button("Cancel", close)),
    );
  }

  function redraw() {
    show();
    element.focus({ preventScroll: true });
  }

  show();
  onChange(element, (change) => {
    if (change.label?.id !== label.id) return;
    label = change.label;
    redraw();
  });
  return element;
}
