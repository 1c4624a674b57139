// What the reader said to a question: its answer and the other likely ones, or why it has none.

import { link } from "../address.js";
import { bestGuess, correctable, origin } from "../correcting.js";
import { el } from "../dom.js";
import { Original, originalOf } from "../original.js";
import { textOf } from "../passage.js";
import { canLabel } from "../status.js";
import { confidence, counted, percent } from "../wording.js";

const WHY_NONE = {
  no_answer: "The passage doesn't seem to say.",
  low_confidence: "The best answer is less sure than this server was told to accept.",
  too_long: "The passage or the question is too long. Try a part of it.",
  no_candidate: "The passage holds none of the possible answers.",
  no_blank: "This reader needs a blank. Write ___ where the answer belongs.",
};

/** `answer` is the server's, with the question and any pasted passage. */
export function result(answer, labels) {
  const asked = (place) => ({ ...place, question: answer.question });
  const card = (place, heading, options) =>
    el(
      "article.card.stack",
      el("div.stack.tight", heading, origin(asked(place))),
      correctable(asked(place), { labels, ...options }),
    );

  if (answer.status === "ok") {
    const best = card(answer, headline("h2.answer", answer), { keys: "YNE" });
    best.append(...alsoIn(answer, asked));
    if (answer.page && answer.passage_start != null) showPage(answer, best);
    if (!answer.others) return [best, chances(answer, "Other likely answers")];
    const others = (likely) =>
      answer.others
        .filter((other) => isLikely(other) === likely)
        .map((other) => card(other, headline("h3", other), { context: 40 }));
    const unlikely = others(false);
    return [
      best,
      section("Other likely answers", others(true)),
      unlikely.length > 0 &&
        el("details", el("summary.small", counted(unlikely.length, "unlikely answer")), el("div.stack", unlikely)),
      elsewhere(answer),
    ];
  }
  const none = (why) => el("div.stack.tight", el("h2.answer", "No answer"), el("p.quiet", why));
  if (!answer.nearest) {
    const read = ["no_answer", "low_confidence"].includes(answer.status);
    const heading = none(WHY_NONE[answer.status]);
    if (!read) return el("div.card", heading);
    const { guess } = answer;
    const options = { keys: "YNGE", refused: answer.status === "no_answer", guessed: true };
    return [
      card({ ...answer, ...guess }, [heading, guess && bestGuess(guess)], options),
      chances({ ...answer, ...guess }, "Other guesses"),
    ];
  }
  const nearest = withGuesses(answer).map((place, rank) =>
    card(place, place.answer && bestGuess(place), { keys: rank ? "" : "NGE", guessed: true, context: 160 }),
  );
  const searched = `${answer.reason?.replace(/^./, (first) => first.toUpperCase()) ?? "The documents don't seem to say"}. ${
    nearest.length
      ? "Try other words, or look through the nearest passages."
      : "No passage shares a word with this question."
  }`;
  const why = ["no_answer", "no_candidate"].includes(answer.status) ? searched : WHY_NONE[answer.status];
  return [el("div.card", none(why)), section("Nearest passages", nearest), elsewhere(answer)];
}

/** Adds the answer's page to its card, if it is from a PDF or a scan. */
async function showPage({ document: name, passage, passage_start: from, start, end }, card) {
  const loaded = await originalOf(name).catch(() => null); // The passage is shown anyway.
  const isSame =
    loaded?.pages.length > 0 && [...textOf(loaded.blocks)].slice(from, from + [...passage].length).join("") === passage;
  if (!isSame || !card.isConnected) return;
  const original = new Original();
  card.firstChild.after(original.element);
  original.show(name, [{ span: [from + start, from + end], kind: "found" }]);
}

const isLikely = (guess) => guess.confidence >= 0.02;

const elsewhere = ({ question }) =>
  canLabel() &&
  el(
    "p.small.quiet",
    "Is the answer somewhere else? ",
    link({ view: "documents", q: question }, "Select it in a document"),
    ".",
  );

const samePassage = (one, other) => one.document === other.document && one.passage_start === other.passage_start;

/** Each passage once, with the best guess in it: first the nearest, and then any other that has one. */
function withGuesses({ nearest, others }) {
  const guesses = others.filter(isLikely);
  const places = [...nearest, ...guesses];
  return places
    .filter((place) => places.find((first) => samePassage(first, place)) === place)
    .map((place) => guesses.find((guess) => samePassage(guess, place)) ?? place);
}

function headline(kind, { answer, confidence: chance, probabilities, units }) {
  return el(
    "div.row.apart.headline",
    el(kind, { dir: "auto" }, answer, units && el("span.small.quiet", ` (${units})`)),
    confidence(chance ?? probabilities[answer]),
  );
}

const section = (title, cards) => cards.length > 0 && el("section.stack", el("h2.section", title), cards);

function alsoIn(answer, asked) {
  const places = (answer.sources ?? []).filter((place) => !samePassage(place, answer));
  return places.length
    ? [el("div.also.stack.tight", el("h3.small.quiet", "The same answer is also in"), places.map(asked).map(origin))]
    : [];
}

/** Of a pasted passage, the other answers come without their places. */
function chances({ answer, probabilities }, title) {
  const rows = Object.entries(probabilities)
    .filter(([text, chance]) => text !== answer && chance >= 0.005)
    .sort((a, b) => b[1] - a[1])
    .map(([text, chance]) =>
      el("tr", el("th", { scope: "row" }, el("bdi", text)), el("td.number.quiet", percent(chance))),
    );
  return section(title, rows.length ? [el("div.card", el("table.list", el("tbody", rows.slice(0, 5))))] : []);
}
