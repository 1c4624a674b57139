// Every change to the labels. Nothing is shown as saved before the server has said so.

import { get, post, send } from "./api.js";
import { announce, el, listen } from "./dom.js";
import { notify } from "./notices.js";
import { button } from "./parts.js";
import { refreshStatus } from "./status.js";
import { oneLine, quote } from "./wording.js";
import { toPoints, toUnits } from "./words.js";

const undoable = [];
let last = Promise.resolve();

/** The server stores a question on one line, with its accents composed. */
export const sameWords = (one, other) => oneLine(one).normalize() === oneLine(other).normalize();

/** Documents that share a passage each have their own label for it. */
export const sameQuestion = (one, other) =>
  one?.passage === other.passage &&
  sameWords(one.question, other.question) &&
  (!one.document || !other.document || one.document === other.document);

/** Calls `listener` with each change that this tab makes or runs into, as long as `element` is in the page. */
export const onChange = (element, listener) => listen(element, "labelled", listener);

/** The labels that a question already has, on any passage. If they can't be had, none. */
export async function labelsOf(question) {
  const found = await get("labels", { contains: question, limit: 2000 }).catch(() => null);
  return found?.labels ?? [];
}

/**
 * Labels `about`, a question and its passage. `span` is in UTF-16 units; null means no answer.
 * `seen` is the label that the page shows there, if any. No other is replaced without asking.
 * `others` are further spans that are right.
 */
export function save(about, span, seen, others = []) {
  const { question, passage, document, page, passage_start, item } = about;
  const also = others.map((other) => offsetsOf(passage, other));
  const label = { question, passage, document, page, passage_start, item, ...answerOf(passage, span), also };
  async function offerToReplace() {
    const theirs = (await labelsOf(question)).find((each) => sameQuestion(each, about));
    if (!theirs) return;
    announce("labelled", { label: theirs, previous: seen ?? null, elsewhere: true });
    const news = [el("b", "Not saved. "), quote(question), " has been labelled ", answerIn(theirs), " here meanwhile."];
    notify(
      "bad",
      news,
      button("Replace it with mine", () => save(about, span, theirs, others)),
    );
  }
  return change(() => post("labels", { ...label, replaces: seen?.version ?? "" }), offerToReplace);
}

export const relabel = (label, span) => edit(label, answerOf(label.passage, span));

/** Adds a right answer to those that a label has. */
export const addAnswer = (label, span) =>
  edit(label, { start: label.start, end: label.end, also: [...label.also, offsetsOf(label.passage, span)] });

/** All the answers of a label, as text. */
export const answersOf = ({ answer, also, passage }) => [
  answer,
  ...also.map(({ start, end }) => passage.slice(toUnits(passage, start), toUnits(passage, end))),
];

export const quoted = (label) => answersOf(label).flatMap((text, number) => [number > 0 && " or ", quote(text)]);

export const edit = ({ id, version }, fields) =>
  change(() => send("PUT", `labels/${encodeURIComponent(id)}`, { version, ...fields }));

export const remove = ({ id, version }) =>
  change(() => send("DELETE", `labels/${encodeURIComponent(id)}`, undefined, { version }));

export function undo() {
  return inTurn("Not undone.", async () => {
    if (!undoable.length) return notify("plain", "There is nothing to undo in this tab.");
    const token = undoable.pop();
    const done = await post("labels/undo", { undo: token }).catch((error) => {
      if (!["conflict", "not_found"].includes(error.code)) undoable.push(token);
      throw error;
    });
    const redo = button("Redo", () => change(() => post("labels/undo", { undo: done.undo })));
    const now = done.label ? ["The label is ", answerIn(done.label), " again."] : "That label is gone.";
    notify("plain", [el("b", "Undone. "), now], redo);
    return done;
  });
}

const offsetsOf = (passage, [start, end]) => ({ start: toPoints(passage, start), end: toPoints(passage, end) });

const answerOf = (passage, span) =>
  span ? { ...offsetsOf(passage, span), answer: passage.slice(...span) } : { no_answer: true };

const answerIn = (label) => (label.no_answer ? "“no answer here”" : quoted(label));

function change(request, onConflict) {
  return inTurn(
    "Not saved.",
    async () => {
      const done = await request();
      undoable.push(done.undo);
      const news = done.label
        ? [el("b", "Saved: "), answerIn(done.label)]
        : [el("b", "Removed the label of "), quote(done.previous.question)];
      notify("good", news, button("Undo", undo, { keys: ["U"] }));
      return done;
    },
    onConflict,
  );
}

/** Changes go one at a time, so that undo takes them in the order in which they were made. */
function inTurn(preface, action, onConflict) {
  return (last = last.then(async () => {
    try {
      const detail = await action();
      if (!detail) return false;
      announce("labelled", detail);
      return true;
    } catch (error) {
      // A request whose reply was lost may have been carried out.
      notify("bad", [el("b", error.code === "lost" ? "Not confirmed." : preface), " ", error.message]);
      if (error.code === "conflict") await onConflict?.();
      return false;
    } finally {
      refreshStatus();
    }
  }));
}
