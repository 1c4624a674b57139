// Offers the waiting questions one after another, with the reader's proposal marked.

import { link } from "../address.js";
import { get, post, send } from "../api.js";
import { bestGuess, correctable, origin } from "../correcting.js";
import { el, fill, listen } from "../dom.js";
import { onChange, sameQuestion } from "../labelling.js";
import { attempt, dismiss, notify } from "../notices.js";
import { button, empty, field, form, loader } from "../parts.js";
import { onDocumentsChange, refreshStatus, status } from "../status.js";
import { confidence, counted, oneLine } from "../wording.js";

const AHEAD = 3;
const UNSEEN_MS = 300; // Nobody reads a question so fast: a press by then was meant for the last one.
const SCOPES = { document: "None in this document", folder: "None in any document" };

// Both outlast Back and a reload. A copy of the tab gets a name of its own, and so other questions.
const wasReloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";
const labeller = (wasReloaded && sessionStorage.getItem("labeller")) || Math.random().toString(36).slice(2);
sessionStorage.setItem("labeller", labeller);
const skipped = new Set(JSON.parse(sessionStorage.getItem("skipped")));
const keepSkipped = () => sessionStorage.setItem("skipped", JSON.stringify([...skipped]));

export function quick(root) {
  const progress = el("div.stack");
  const region = el("div.stack.result", { tabindex: -1, role: "region", "aria-label": "Question to label" });
  let waiting = []; // The first is the one that is shown.
  const done = [];
  let changes = 0;
  let counts, fetching, shown;

  /** Keeps a few questions in hand, so that the next one shows without a wait. */
  function fetchMore() {
    const before = changes;
    return (fetching ??= post("queue/next", {
      count: AHEAD,
      skip: [...skipped],
      labeller,
      in_hand: waiting.map((item) => item.id),
    })
      .then((reply) => {
        counts = reply;
        // A reply from before a label or a skip may offer that very question.
        const isKnown = (item) => skipped.has(item.id) || waiting.some((other) => other.id === item.id);
        if (before === changes) waiting.push(...reply.items.filter((item) => !isKnown(item)));
        return before === changes;
      })
      .finally(() => (fetching = null)));
  }

  async function haveOne() {
    const stale = fetching; // It left out what was in hand then.
    if (!waiting.length) await stale?.catch(() => {});
    while (!waiting.length && !(await fetchMore()));
  }

  const advance = loader(region, "The reader is preparing a proposal…", haveOne, () => {
    const replacesOne = shown && waiting.length > 0;
    [shown] = waiting;
    fill(region, shown ? card(shown, skip) : nothingLeft(counts, unskip));
    if (replacesOne) restBriefly(region.querySelectorAll(".actions button"));
    if (!document.activeElement.closest("form")) region.focus({ preventScroll: true });
    if (region.getBoundingClientRect().top < 0 && replacesOne) scrollTo(0, 0);
    // If this fails, it is tried again, and reported, when the questions in hand run out.
    if (waiting.length && waiting.length < AHEAD) fetchMore().catch(() => {});
  });
  const next = () => advance({ quietly: waiting.length > 0 });

  function skip() {
    skipped.add(waiting.shift().id);
    keepSkipped();
    next();
  }

  function unskip() {
    skipped.clear();
    keepSkipped();
    restart();
  }

  function restart() {
    changes++;
    waiting = [];
    refreshStatus();
    next();
  }

  onChange(root, ({ label, previous }) => {
    changes++;
    // An undone label brings its question back.
    const [from, to] = label ? [waiting, done] : [done, waiting];
    const at = from.findIndex((item) => sameQuestion(label ?? previous, item));
    if (at < 0) return;
    const [item] = from.splice(at, 1);
    if (!label) waiting = waiting.filter((other) => other.id !== item.id);
    (label ? to : waiting).unshift(item);
    // If only this passage was ruled out, the same question comes again with the next.
    if (label?.no_answer && item.others) waiting = [];
    next();
  });

  const showProgress = () =>
    fill(progress, status.queue.total > 0 && progressOf(status.queue), aboutInput(status.queue, restart));
  listen(root, "status", () => {
    showProgress();
    if (counts && !shown && status.queue.remaining !== counts.remaining) next();
  });
  onDocumentsChange(root, () => shown && waiting.splice(1));
  showProgress();
  fill(root, el("h1", "Label quickly"), progress, region, status.documents && questionList(unskip));
  next();
}

function restBriefly(buttons) {
  for (const each of buttons) each.ariaDisabled = "true";
  setTimeout(() => buttons.forEach((each) => (each.ariaDisabled = null)), UNSEEN_MS);
}

function aboutInput({ answered, unmatched, repeated }, changed) {
  async function acceptAll() {
    const reply = await attempt("The answers weren't taken.", () => post("queue/accept_given"));
    if (!reply) return;
    const left =
      reply.left > 0 && ` The words of ${counted(reply.left, "answer")} weren't found, so those still wait for you.`;
    notify(reply.added ? "good" : "plain", [el("b", `Saved ${counted(reply.added, "label")}.`), left]);
    changed();
  }
  return [
    answered &&
      el(
        "div.note.plain.row.apart.offer",
        el(
          "p",
          `Your file has answers for ${counted(answered, "waiting question")}. Check each below, or take them as they are.`,
        ),
        button("Take them all as labels", acceptAll),
      ),
    unmatched &&
      el(
        "p.note.warn",
        `Rows of your file are left out, as ${counted(unmatched.length, "name")} there fit no document, or several: `,
        el("bdi", unmatched.slice(0, 5).join(", ")),
        unmatched.length > 5 ? " and more." : ".",
      ),
    repeated &&
      el(
        "p.note.warn",
        `Left out: ${counted(repeated, "row")} of your file with another answer to the same question. If rows are about different documents, name those in a column called `,
        el("code", "document"),
        ".",
      ),
  ];
}

function progressOf({ total, remaining, order }) {
  const labelled = total - remaining;
  return el(
    "div.stack.tight",
    el("progress", { max: total, value: labelled, "aria-label": "Questions labelled" }),
    el(
      "p.row.apart.small.quiet",
      el("span", `${labelled.toLocaleString("en")} of ${counted(total, "question")} labelled`),
      el("span", order === "random" ? "In random order" : "The least sure come first"),
    ),
  );
}

function card({ id, proposal, given, scope, others, ...item }, skip) {
  // An answer from the user's own file goes before the reader's.
  const fromFile = given && (given.end > 0 || !given.answer);
  const refused = !(fromFile ? given : proposal).answer;
  const about = { ...item, ...(fromFile ? given : { ...proposal, ...proposal.guess }), item: id };
  const said = ({ answer }) => el("b", answer ? el("bdi", answer) : "no answer");
  return el(
    "article.card.stack",
    el(
      "div.stack.tight",
      el("h2.answer", { dir: "auto" }, item.question),
      given &&
        el(
          "p",
          el("span.quiet", "Your file says: "),
          said(given),
          !fromFile && el("span.quiet", " (those words weren't found)"),
        ),
      el(
        "p",
        el("span.quiet", "The reader says: "),
        said(proposal),
        proposal.answer && [" ", confidence(proposal.confidence)],
      ),
      !fromFile && proposal.guess && bestGuess(proposal.guess),
      origin(about),
    ),
    correctable(about, {
      context: Math.min(700, innerWidth),
      keys: "YNDGE",
      refused,
      guessed: refused,
      scope: others > 0 && SCOPES[scope],
      more: button("Skip", skip, { keys: ["S"] }),
    }),
  );
}

function nothingLeft({ total, remaining }, unskip) {
  if (remaining)
    return empty(
      `Only the ${counted(remaining, "question")} that you skipped ${remaining > 1 ? "are" : "is"} left`,
      button("Go through them again", unskip),
    );
  if (total)
    return empty("Every question has a label", [
      "Now ",
      link({ view: "teach" }, "teach the reader"),
      ", or ",
      link({ view: "labels" }, "look over the labels"),
      ".",
    ]);
  const how = status.documents ? "Write some below, or start the server with " : "Start the server with ";
  return empty("No questions are waiting", [how, el("code", "--input=questions.csv"), "."]);
}

function questionList(changed) {
  const region = el("div.stack");
  const element = el(
    "details.stack",
    { open: !status.queue?.total },
    el("summary", "Questions to put to every document"),
    region,
  );
  const load = loader(
    region,
    "Loading the questions…",
    () => get("queue/questions"),
    (seen) => {
      const area = el(
        "textarea",
        { rows: 4, dir: "auto", placeholder: "When does the agreement end?" },
        seen.questions.join("\n"),
      );
      /** Makes another tab's additions and removals in the box too, for the user to look over. */
      async function takeInTheirs(lines) {
        const theirs = await get("queue/questions");
        const isNew = (line) => !seen.questions.includes(line);
        const kept = lines.filter((line) => isNew(line) || theirs.questions.includes(line));
        area.value = [...new Set([...theirs.questions.filter(isNew), ...kept])].join("\n");
        seen = theirs;
        throw new Error(
          "The list was changed in another tab. The box now has both changes: look it over, and save again.",
        );
      }
      const submit = async () => {
        const lines = area.value.split("\n").map(oneLine).filter(Boolean);
        const put = () =>
          send("PUT", "queue/questions", { questions: lines, version: seen.version }).catch((error) =>
            error.code === "conflict" ? takeInTheirs(lines) : Promise.reject(error),
          );
        const saved = await attempt("The questions weren't saved.", put);
        if (!saved) return;
        seen = saved;
        dismiss();
        element.open = !lines.length;
        element.querySelector("summary").focus();
        changed();
      };
      fill(
        region,
        form(submit, field("One question on each line", area), el("div.row", el("button", "Save the questions"))),
      );
    },
  );
  load();
  return element;
}
