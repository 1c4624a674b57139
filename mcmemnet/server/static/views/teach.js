// Trains on the labels, shows how that goes, and switches between readers.

import { link } from "../address.js";
import { get, post } from "../api.js";
import { el, fill, speak } from "../dom.js";
import { attempt, dismiss, notify } from "../notices.js";
import { button, empty, loader } from "../parts.js";
import { refreshStatus, status } from "../status.js";
import { counted, duration, path } from "../wording.js";
import { comparison } from "./comparison.js";
import { plot } from "./plot.js";

const EVERY_MS = 1000;

const nothingTaught = () =>
  empty(
    "No reader has been taught yet",
    "The old and the new reader will stand here side by side, on labels that neither has seen.",
  );

export function teach(root) {
  const region = el("div.stack");
  const [control, outcome, readers] = ["section.card.stack", "div.stack", "div.stack"].map((kind) =>
    el(kind, { tabindex: -1 }),
  );
  const bar = el("progress", { max: 1, "aria-label": "Teaching" });
  const stage = el("p.row.apart.small.quiet");
  const drawn = new Map();
  let state;
  let requests = 0;

  /** Draws a part only when what it shows has changed, so that polling disturbs no one. */
  function draw(part, facts, children) {
    if (drawn.get(part) === JSON.stringify(facts)) return;
    drawn.set(part, JSON.stringify(facts));
    const hadFocus = part.contains(document.activeElement);
    fill(part, children());
    if (hadFocus) part.focus({ preventScroll: true });
  }

  function show(latest) {
    const { job, runs, reader, previous } = latest;
    if (state && state.job?.state !== job?.state) {
      speak(
        {
          running: "Teaching has started.",
          done: "Teaching has finished.",
          stopped: "Teaching was stopped.",
          failed: "Teaching failed.",
        }[job?.state] ?? "",
      );
      refreshStatus();
    }
    state = latest;
    if (job?.fraction == null) bar.removeAttribute("value");
    else bar.value = job.fraction;
    fill(stage, job && [el("span", job.stage), el("span", duration(job.seconds))]);
    draw(control, [job?.state, state.interrupted, state.can_start, state.why_not, status.labels.count], () =>
      job?.state === "running" ? running(job) : idle(state),
    );
    draw(outcome, [runs, reader, previous], () =>
      runs.length ? [comparison(runs.at(-1), switches(state)), plot()] : reader.id === state.base.id && nothingTaught(),
    );
    draw(readers, [runs, reader], () => (runs.length > 0 || reader.id !== state.base.id) && readerList(state));
  }

  const act = (preface, path, body) => async () => {
    requests++;
    const latest = await attempt(preface, () => post(path, body));
    requests++;
    if (latest) show(latest);
    return latest;
  };

  const use = (reader) => async () => {
    notify("plain", "Loading that reader. Questions are still answered meanwhile.");
    if (!(await act("The reader wasn't switched.", "reader", { id: reader.id })())) return;
    notify("good", [el("b", "Switched. "), `Now in use: ${reader.name}.`]);
    refreshStatus();
  };

  const running = (job) => [
    el("h2", `Teaching on ${counted(job.labels, "label")}`),
    el("div.stack.tight", bar, stage),
    el(
      "div.row.apart",
      el("p.quiet", "You can go on asking and labelling, or close this page."),
      button("Stop", act("It wasn't stopped.", "teach/stop")),
    ),
  ];

  function idle({ job, interrupted, can_start, why_not, runs }) {
    const start = () => (dismiss(), act("Teaching didn't start.", "teach")());
    const primary = !runs.length || runs.at(-1).labels !== status.labels.count;
    return [
      job?.state === "failed" && el("p.note.bad.verbatim", el("b", "Teaching failed. "), job.error),
      interrupted &&
        el(
          "div.note.warn.row.apart.offer",
          el(
            "p",
            `The server ended while it was teaching on ${counted(interrupted, "label")}, so no reader came of it. The labels are safe.`,
          ),
          button("Dismiss", act("It wasn't dismissed.", "teach/stop")),
        ),
      job?.state === "stopped" && el("p.note.plain", "Teaching was stopped. The reader in use is unchanged."),
      el(
        "div.row.apart.offer",
        el(
          "p",
          can_start
            ? `Train a new reader on your ${counted(status.labels.count, "label")}. Some are held out, to compare it with the one in use. Nothing changes until you switch.`
            : [why_not, " ", link({ view: "quick" }, "Label quickly")],
        ),
        button("Teach the reader", start, { primary, disabled: !can_start }),
      ),
    ];
  }

  function switches({ runs, reader, previous }) {
    const run = runs.at(-1);
    if (run.id !== reader.id)
      return button("Switch to the new reader", use(run), { primary: run.comparison.verdict === "better" });
    return [
      el("span.badge.good", "The new reader is in use"),
      previous && button("Go back to the one before", use(previous)),
    ];
  }

  function readerList({ runs, reader, base }) {
    const row = (each) =>
      el(
        "tr",
        el(
          "th",
          { scope: "row" },
          each.name,
          each.folder && el("p.small.quiet", el("code", path(each.folder))),
          each.deleted && el("p.small.quiet", "Its folder is gone. It answers until you switch or the server ends."),
        ),
        el(
          "td.number",
          each.id === reader.id
            ? el("span.badge.good", "In use")
            : button("Use", use(each), { "aria-label": `Use ${each.id}` }),
        ),
      );
    const all = [...runs.toReversed(), base];
    if (!all.some((each) => each.id === reader.id)) all.unshift({ ...reader, deleted: true });
    return [el("h2.section", "All readers"), el("div.card", el("table.list.readers", el("tbody", all.map(row))))];
  }

  // Another tab may start teaching too, so this goes on while the view is shown.
  async function poll() {
    await new Promise((resolve) => setTimeout(resolve, EVERY_MS));
    if (!root.isConnected) return;
    const before = requests;
    const latest = document.hidden ? null : await get("teach").catch(() => null); // The status reports a lost connection.
    if (latest && before === requests) show(latest);
    poll();
  }

  fill(root, el("h1", "Teach"), region);
  loader(
    region,
    "Loading…",
    () => Promise.all([get("teach"), refreshStatus()]),
    ([latest]) => {
      fill(region, control, outcome, readers);
      show(latest);
      poll();
    },
  )();
}
