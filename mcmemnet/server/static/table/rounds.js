// Goes from cell to cell for the person: by "Check next", or by the audit's random draws.

import { post } from "../api.js";
import { el, fill } from "../dom.js";
import { attempt, notify } from "../notices.js";
import { button } from "../parts.js";
import { isBusy } from "./model.js";

export class Rounds {
  /** The round that is going on, as {column, at_random, skipped}, or null. */
  current = null;
  #look = "";

  /** `show` is called with the server's reply for each cell that is offered. */
  constructor(table, show) {
    Object.assign(this, { table, show });
    this.banner = el("div.round.row.apart", { hidden: true });
    this.accuracy = el("div.accuracy.row.apart");
  }

  /** `column` is an id, or null for any. */
  start(column, atRandom = false) {
    this.current = { column, at_random: atRandom, skipped: [] };
    return this.next();
  }

  stop() {
    this.current = null;
    this.draw(this.shown);
  }

  async next() {
    const round = this.current;
    const reply = await attempt("There is no next cell.", () => post("table/next", round));
    if (round !== this.current) return;
    if (reply?.cell) return this.show(reply.cell);
    const isFilling = this.table.columns.some(isBusy);
    if (reply)
      notify(
        isFilling ? "plain" : "good",
        isFilling
          ? "No cell is ready to check yet. Try again in a moment."
          : round.skipped.length
            ? "Only the cells that you skipped are left."
            : "There is no cell left to check.",
      );
    this.stop();
  }

  /** Shows the round, and how right the selected cell's column is. */
  draw(cell) {
    this.shown = cell;
    const [round, column] = [this.current, this.table.column(cell?.column)];
    const look = JSON.stringify([round, column?.id, column?.name, column?.audit, column?.progress.error]);
    if (look === this.#look) return;
    this.#look = look;
    this.banner.hidden = !round;
    const skip = () => {
      round.skipped.push(this.shown);
      return this.next();
    };
    fill(
      this.banner,
      round && [
        el(
          "p",
          round.at_random
            ? [el("b", "Random check."), " It measures the column, and doesn't teach it."]
            : [
                el("b", "Check next."),
                round.column ? " The column's cell that most needs it." : " The cell that most needs it.",
              ],
        ),
        el(
          "div.row",
          !round.at_random && button("Skip", skip, { class: "slight" }),
          button("Stop", () => this.stop(), { class: "slight" }),
        ),
      ],
    );
    const audit = column?.audit;
    fill(
      this.accuracy,
      column && el("div", accuracyOf(column)),
      audit?.unchecked > 0 &&
        !round &&
        audit.goal &&
        (isWorthSampling(audit)
          ? button("Check at random", () => this.start(column.id, true))
          : button("Check them", () => this.start(column.id))),
    );
  }
}

/** Otherwise the advice is to check all that is left, or the least sure. */
const isWorthSampling = ({ more, unchecked, behind_gap: behindGap }) =>
  behindGap > 0 || (more !== null && more < unchecked);

/** How right a column's unchecked cells are, in words and as a bar. */
export function accuracyOf({ name, audit, progress }) {
  if (progress.error) return el("p.small", `This column couldn't be learned: ${progress.error}`);
  if (!audit) return el("p.small.quiet", "Working out how right it is…");
  const range = el("span");
  range.style.inset = `0 ${100 - 100 * audit.interval[1]}% 0 ${100 * audit.interval[0]}%`;
  return [
    el("p.small", el("b", el("bdi", name)), " · ", audit.finding, " ", el("span.quiet", audit.advice)),
    audit.can_tell &&
      el(
        "div.interval",
        { "aria-hidden": "true", title: "The unchecked cells' share that is right lies here, 19 times in 20" },
        range,
      ),
  ];
}
