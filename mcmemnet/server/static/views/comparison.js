// The old and the new reader on the same held-out labels.

import { link } from "../address.js";
import { get } from "../api.js";
import { el, fill } from "../dom.js";
import { loader } from "../parts.js";
import { counted } from "../wording.js";

const VERDICTS = {
  better: "The new reader is better",
  worse: "The new reader is worse",
  unclear: "No clear difference",
  too_few: "Too few labels to tell",
};

const signed = (points) => `${points < 0 ? "−" : "+"}${Math.abs(points).toFixed(1)}`;

export function comparison(run, switches) {
  const { verdict, statement, questions, old_reader, old_f1, new_f1, difference, interval, changed } = run.comparison;
  const figure = (name, value, note, tone = "plain") =>
    el(`div.${tone}`, el("dt.small", name), el("dd.figure", value), el("dd.small", note));
  return el(
    "section.card.stack",
    el("div.stack.tight", el("h2.answer", VERDICTS[verdict]), el("p", statement)),
    difference != null && [
      el(
        "dl.figures",
        figure("Old reader's F1", old_f1.toFixed(1), old_reader.name),
        figure("New reader's F1", new_f1.toFixed(1), run.name),
        figure(
          "Difference",
          signed(difference),
          interval ? `95% interval: ${interval.map(signed).join(" to ")}` : "too few for an interval",
          { better: "good", worse: "bad" }[verdict],
        ),
      ),
      el(
        "p.small.quiet",
        `F1 is how well an answer's words match the label's, from 0 to 100. Both readers answered the same ${counted(questions, "held-out question")}.`,
      ),
    ],
    el("div.row", switches),
    changed > 0 && changes(run.id, changed),
  );
}

function changes(id, count) {
  const region = el("div.changes");
  const load = loader(
    region,
    "Loading…",
    () => get(`teach/runs/${encodeURIComponent(id)}/changes`),
    (reply) => fill(region, tally(reply.changes), reply.changes.map(change)),
  );
  return el(
    "details",
    { ontoggle: (event) => event.target.open && load() },
    el("summary", `${counted(count, "answer")} changed`),
    region,
  );
}

function tally(all) {
  const count = (sign) => all.filter((each) => Math.sign(each.new.f1 - each.old.f1) === sign).length;
  return el(
    "p.small.quiet",
    `Better: ${count(1)}. Worse: ${count(-1)}. No better: ${count(0)}. Any that got worse come first.`,
  );
}

function change({ question, expected, old, new: now }) {
  const [tone, word] =
    now.f1 > old.f1 ? ["good", "Better"] : now.f1 < old.f1 ? ["bad", "Worse"] : ["plain", "No better"];
  const line = (name, answer) => [el("dt.quiet", name), el("dd", answer ? el("bdi", answer) : el("i", "no answer"))];
  return el(
    "div.stack.tight",
    el("div.row.apart.headline", el("h3", { dir: "auto" }, question), el(`span.badge.${tone}`, word)),
    el(
      "dl.pairs",
      line("Old", old.answer),
      line("New", now.answer),
      line(link({ view: "labels", contains: question }, "Label"), expected),
    ),
  );
}
