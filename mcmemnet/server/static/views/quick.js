// Offers the waiting questions one after another, with the reader's proposal marked.

import { link } from "../address.js";
import { get, post, send } from "../api.js";
import { cancelChoice } from "../choosing.js";
import { bestGuess, correctable, origin } from "../correcting.js";
import { el, fill, listen } from "../dom.js";
import { onChange, sameQuestion } from "../labelling.js";
import { attempt } from "../notices.js";
import { button, empty, field, form, loader } from "../parts.js";
import { refreshStatus, status } from "../status.js";
import { confidence, counted } from "../wording.js";

const AHEAD = 3;

export function quick(root) {
  const progress = el("div.stack.tight");
  const region = el("div.stack.result", { tabindex: -1, role: "region", "aria-label": "Question to label" });
  let waiting = []; // The first is the one that is shown.
  let skipped = [];
  const done = [];
  let total, fetching;

  /** Keeps a few questions in hand, so that the next one shows without a wait. */
  function fetchMore() {
    return (fetching ??= post("queue/next", { count: AHEAD, skip: [...skipped, ...waiting.map((item) => item.id)] })
      .then((reply) => {
        const known = (item) => skipped.includes(item.id) || [...waiting, ...done].some((other) => other.id === item.id);
        total = reply.total;
        waiting.push(...reply.items.filter((item) => !known(item)));
      })
      .finally(() => (fetching = null)));
  }

  const advance = loader(region, "The reader is preparing a proposal…", async () => waiting.length || fetchMore(), () => {
    cancelChoice();
    fill(region, waiting.length ? card(waiting[0], skip) : nothingLeft(total, skipped.length, unskip));
    if (!document.activeElement.closest("form")) region.focus({ preventScroll: true });
    if (region.getBoundingClientRect().top < 0) scrollTo(0, 0);
    // If this fails, it is tried again, and reported, when the questions in hand run out.
    if (waiting.length && waiting.length < AHEAD) fetchMore().catch(() => {});
  });
  const next = () => advance({ quietly: waiting.length > 0 });

  function skip() {
    skipped.push(waiting.shift().id);
    next();
  }

  function unskip() {
    skipped = [];
    next();
  }

  onChange(root, ({ label, previous }) => {
    // An undone label brings its question back.
    const [from, to] = label ? [waiting, done] : [done, waiting];
    const at = from.findIndex((item) => sameQuestion(label ?? previous, item));
    if (at < 0) return;
    to.unshift(...from.splice(at, 1));
    next();
  });

  const restart = async () => {
    await fetching?.catch(() => {});
    waiting = [];
    refreshStatus();
    unskip();
  };
  const showProgress = () => fill(progress, status.queue.total > 0 && progressOf(status.queue));
  listen(root, "status", showProgress);
  showProgress();
  fill(root, el("h1", "Label quickly"), progress, region, status.documents && questionList(restart));
  next();
}

function progressOf({ total, remaining, order }) {
  const labelled = total - remaining;
  return [
    el("progress", { max: total, value: labelled, "aria-label": "Questions labelled" }),
    el("p.row.apart.small.quiet", el("span", `${labelled.toLocaleString("en")} of ${counted(total, "question")} labelled`), el("span", order === "random" ? "In random order" : "The least sure come first")),
  ];
}

function card({ id, proposal, ...item }, skip) {
  const refused = !proposal.answer;
  const about = { ...item, ...proposal, ...proposal.guess, item: id };
  const proposed = refused ? el("b", "no answer") : [el("b", el("bdi", proposal.answer)), " ", confidence(proposal.confidence)];
  return el(
    "article.card.stack",
    el(
      "div.stack.tight",
      el("h2.answer", { dir: "auto" }, item.question),
      el("p", el("span.quiet", "The reader says: "), proposed),
      proposal.guess && bestGuess(proposal.guess),
      origin(about),
    ),
    correctable(about, { context: Math.min(700, innerWidth), keys: "YNGE", refused, guessed: refused, more: button("Skip", skip, { keys: ["S"] }) }),
  );
}

function nothingLeft(total, skipped, unskip) {
  if (skipped) return empty(`Only the ${counted(skipped, "question")} that you skipped ${skipped > 1 ? "are" : "is"} left`, button("Go through them again", unskip));
  if (total) return empty("Every question has a label", ["Now ", link({ view: "teach" }, "teach the reader"), ", or ", link({ view: "labels" }, "look over the labels"), "."]);
  const how = status.documents ? "Write some below, or start the server with " : "Start the server with ";
  return empty("No questions are waiting", [how, el("code", "--input=questions.csv"), "."]);
}

function questionList(changed) {
  const region = el("div.stack");
  const element = el("details.stack", { open: !status.queue?.total }, el("summary", "Questions to put to every document"), region);
  const load = loader(region, "Loading the questions…", () => get("queue/questions"), ({ questions }) => {
    const area = el("textarea", { rows: 4, dir: "auto", placeholder: "When does the agreement end?" }, questions.join("\n"));
    const submit = async () => {
      const lines = area.value.split("\n").map((line) => line.trim()).filter(Boolean);
      if (!(await attempt("The questions weren't saved.", () => send("PUT", "queue/questions", { questions: lines })))) return;
      element.open = !lines.length;
      element.querySelector("summary").focus();
      changed();
    };
    fill(region, form(submit, field("One question on each line", area), el("div.row", el("button", "Save the questions"))));
  });
  load();
  return element;
}
