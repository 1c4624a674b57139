// A whole document, opened at the place that the address names. Its offsets count code points.

import { back, hasScrolled } from "../address.js";
import { get } from "../api.js";
import { Chooser } from "../choosing.js";
import { spanOf } from "../correcting.js";
import { el, fill } from "../dom.js";
import { labelsOf, onChange, sameQuestion, sameWords, save } from "../labelling.js";
import { loader } from "../parts.js";
import { Passage, laidOut, textOf } from "../passage.js";
import { canLabel, onDocumentsChange } from "../status.js";
import { path, quote } from "../wording.js";
import { findPassage, fingerprint, toPoints } from "../words.js";

const CONTEXT = 250; // A label keeps about so many characters on each side of its answer.

export function wholeDocument(root, { name = "", q: question, ...place }) {
  const labelling = question && canLabel();
  const region = el("div.stack");
  fill(
    root,
    el(
      "div.stack.tight.pinned",
      el(
        "div.row.apart.headline",
        el("h1", path(name)),
        back(question ? { q: question } : { view: "documents" }, "← Back"),
      ),
      question &&
        el(
          "p.purpose.small.quiet",
          labelling ? "Select words to save them as the answer to " : "Opened for ",
          quote(question),
        ),
    ),
    region,
  );
  const load = () => Promise.all([get("document", { name }), labelling ? labelsOf(question) : []]);
  let shown;
  const open = loader(region, "Opening…", load, ([{ blocks }, labels]) => {
    const text = textOf(blocks);
    if (text === shown && region.querySelector(".document")) return;
    const isFirst = shown === undefined;
    shown = text;
    const passage = new Passage(text, { blocks: laidOut(blocks) });
    const inText = (start, end) =>
      end <= text.length ? spanOf(text, { start: Number(start), end: Number(end) }) : null;
    // The document may have changed since the link was made.
    const from = place.print ? findPassage(text, place.print, place.to - place.from, Number(place.from)) : null;
    const moved = (start, end) => (from === null ? null : inText(start - place.from + from, end - place.from + from));
    const marks = { sentence: moved(place.from, place.to), found: moved(place.start, place.end) };
    const gone =
      place.from &&
      from === null &&
      el("p.note.warn", "The passage that this link led to is no longer in the document, so nothing is marked.");
    const card = el("div.card.document", passage.element);

    const isHere = (label) =>
      label?.document === name && sameWords(label.question, question) && text.includes(label.passage);
    let seen;
    const mark = (label) => {
      seen = label;
      const at =
        isHere(label) &&
        !label.no_answer &&
        findPassage(text, fingerprint(label.passage), [...label.passage].length, label.passage_start ?? 0);
      const span = Number.isInteger(at) && inText(at + label.start, at + label.end);
      passage.show({ ...marks, label: span && text.slice(...span) === label.answer ? span : null });
    };
    mark(labels.find((label) => isHere(label) && !label.no_answer));
    if (labelling) {
      const chooser = new Chooser(passage, (span) => {
        const [from, to] = around(span, marks.sentence, passage.blocks);
        const { page } = passage.blocks.findLast((block) => block.span[0] <= span[0]);
        const about = {
          question,
          passage: text.slice(from, to),
          document: name,
          page,
          passage_start: toPoints(text, from),
        };
        return save(
          about,
          span.map((at) => at - from),
          seen && sameQuestion(seen, about) ? seen : null,
        );
      });
      onChange(card, ({ label, previous }) => {
        if (isHere(label) || isHere(previous)) mark(label);
        chooser.redraw();
      });
    }
    fill(region, gone, card);
    if (!isFirst) return;
    passage.element.focus({ preventScroll: true });
    if (!hasScrolled())
      (region.querySelector("mark.found") ?? region.querySelector("mark"))?.scrollIntoView({ block: "center" });
  });
  onDocumentsChange(root, () => open({ quietly: true }));
  open();
}

/** The passage for a label: the one that the reader read, or else the blocks around the answer. */
function around([start, end], read, blocks) {
  if (read && read[0] <= start && end <= read[1]) return read;
  const near = blocks.filter(({ span }) => span[1] > start - CONTEXT && span[0] < end + CONTEXT);
  return [near[0].span[0], near.at(-1).span[1]];
}
