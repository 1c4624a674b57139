// A passage with the reader's answer marked, and the ways to say what the right answer is.

import { link } from "./address.js";
import { Chooser, cancelChoice } from "./choosing.js";
import { el, fill } from "./dom.js";
import { addAnswer, onChange, quoted, sameQuestion, save } from "./labelling.js";
import { button } from "./parts.js";
import { Passage } from "./passage.js";
import { canLabel, status } from "./status.js";
import { path, percent, shortened } from "./wording.js";
import { Words, fingerprint, toPoints, toUnits } from "./words.js";

/** The span of an answer or a label, in UTF-16 units, or null if it has none. */
export const spanOf = (passage, { start, end } = {}) =>
  end > start ? [toUnits(passage, start), toUnits(passage, end)] : null;

/** A cloze or choice reader gives no offsets, so its answer is looked for in its evidence. */
function marksOf({ passage, answer, evidence, start, end }) {
  let found = spanOf(passage, { start, end });
  const at = evidence ? passage.lastIndexOf(evidence, found?.[0]) : -1;
  if (!found && answer && at >= 0 && evidence.includes(answer)) {
    const whole = new Words(evidence).spans.find(
      ([from]) => evidence.startsWith(answer, from) && !/[\p{L}\p{N}]/u.test(evidence[from + answer.length] ?? ""),
    );
    const first = at + (whole?.[0] ?? evidence.indexOf(answer));
    found = [first, first + answer.length];
  }
  return { sentence: at < 0 ? null : [at, at + evidence.length], found };
}

export const bestGuess = ({ answer, confidence: chance }) =>
  el(
    "p",
    el("span.quiet", "Best guess: "),
    el("b", el("bdi", shortened(answer))),
    " ",
    el("span.badge.plain", `Only a guess · ${percent(chance)}`),
  );

/** Says where a passage stands, with a link that opens its document there. */
export function origin({ question, document, page, headings = [], passage, passage_start: from, start, end }) {
  if (!document) return null;
  const name = [path(document), page && el("span.page", `, page ${page}`)];
  const place = from != null && { from, to: from + toPoints(passage, passage.length), print: fingerprint(passage) };
  const answer = place && end > start && { start: from + start, end: from + end };
  return el(
    "p.origin.small.quiet",
    status.documents ? link({ view: "document", name: document, q: question, ...place, ...answer }, name) : name,
    headings.slice(-2).map((heading) => [" › ", el("bdi", heading)]),
  );
}

/**
 * `about` has a question, a passage, its origin, and the reader's answer there if it gave one.
 * `keys` are the letters that act on this passage, and `labels` those that it may already have.
 * With `refused`, the reader said that it has no answer. With `guessed`, the answer wasn't given,
 * but is the reader's best guess. With `scope`, the question is about more than this passage, and
 * that is the name of a button which says that none of it has the answer.
 */
export function correctable(
  about,
  {
    context = Math.min(260, innerWidth >> 1),
    keys = "",
    labels = [],
    refused = false,
    guessed = false,
    scope,
    more,
  } = {},
) {
  const passage = new Passage(about.passage, { context });
  const marks = marksOf(about);
  passage.show(marks);
  if (!canLabel() || !about.passage.trim()) return el("div.stack", passage.element, more);

  // A key that comes while a label is being saved was meant for the next question, not for this one.
  let saving = false;
  let seen;
  async function saveOnce(span, forScope = Boolean(span) || !scope, others = []) {
    if (saving) return false;
    saving = true;
    const item = forScope ? about.item : undefined;
    return save({ ...about, item }, span, seen, others).finally(() => (saving = false));
  }

  const add = (span) => (seen?.end ? addAnswer(seen, span) : saveOnce(marks.found, true, [span]));
  const chooser = new Chooser(passage, saveOnce, add);
  const bound = (letters) => [...letters].filter((letter) => keys.includes(letter));
  const say = (span, forScope) => async () => (await saveOnce(span, forScope)) && cancelChoice();
  const [name, key] = guessed ? ["The guess is right", "G"] : ["Right", "Y"];
  const right =
    marks.found && button(name, say(marks.found), { primary: !guessed && keys.includes("Y"), keys: bound(key) });
  const none = refused
    ? button("Right, no answer here", say(null), { primary: true, keys: bound("YN") })
    : button("No answer here", say(null), { keys: bound("N") });
  const nowhere = scope && button(scope, say(null, true), { keys: bound("D") });
  const select = button(marks.found ? "Select other words" : "Select the answer", () => chooser.begin(), {
    keys: bound("E"),
  });
  const saved = el("p.saved.small");
  const element = el(
    "div.stack",
    passage.element,
    el("div.row.actions", refused ? [none, right] : [right, none], nowhere, select, more),
    saved,
  );

  function show(label) {
    seen = label;
    const span = label && spanOf(about.passage, label);
    passage.show({ ...marks, label: span });
    chooser.redraw();
    if (right) right.ariaPressed = Boolean(span) && String(span) === String(marks.found);
    none.ariaPressed = Boolean(label?.no_answer);
    fill(saved, label && ["Your label: ", label.no_answer ? "no answer here" : quoted(label)]);
  }

  show(labels.find((label) => sameQuestion(label, about)));
  onChange(element, ({ label, previous }) => {
    if (sameQuestion(label, about)) show(label);
    else if (sameQuestion(previous, about)) show(null);
  });
  return element;
}
