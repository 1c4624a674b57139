// F1 against the number of labels. Places are percentages, so text keeps its size at any width.

import { get } from "../api.js";
import { el, fill, svg } from "../dom.js";
import { loader } from "../parts.js";
import { counted } from "../wording.js";

export function plot() {
  const region = el("div.stack");
  loader(
    region,
    "Loading the plot…",
    () => get("teach/history"),
    (history) => {
      const points = history.points.filter((point) => point.f1 != null).sort((a, b) => a.labels - b.labels);
      const note =
        "Each point is a reader, and its bar a 95% interval. The held-out labels grow too, so points may be from different questions.";
      fill(
        region,
        points.length > 1 && [
          el("h2.section", "F1 against labels so far"),
          el("figure.card.stack", chart(points), el("figcaption.small.quiet", note), table(points)),
        ],
      );
    },
  )();
  return region;
}

/** At most six round numbers that cover a range. */
function ticks(least, most) {
  const power = 10 ** Math.floor(Math.log10(Math.max(most - least, 5) / 5));
  const step = [1, 2, 5, 10, 20]
    .map((each) => each * power)
    .find((each) => Math.ceil(most / each) - Math.floor(least / each) <= 5);
  const first = Math.floor(least / step);
  return Array.from({ length: Math.ceil(most / step) - first + 1 }, (_, number) => (first + number) * step);
}

function chart(points) {
  const scores = points.flatMap((point) => [point.f1, ...(point.interval ?? [])]);
  const across = ticks(0, Math.max(1, points.at(-1).labels));
  const up = ticks(Math.max(0, Math.min(...scores) - 2), Math.min(100, Math.max(...scores) + 2));
  const x = (labels) => `${3 + (94 * labels) / across.at(-1)}%`;
  const y = (f1) => `${(100 * (up.at(-1) - f1)) / (up.at(-1) - up[0])}%`;
  const said = (point) => `F1 ${point.f1.toFixed(1)} with ${counted(point.labels, "label")}`;
  return svg(
    "svg.plot",
    { role: "img", "aria-label": `From ${said(points[0])} to ${said(points.at(-1))}` },
    up.map((f1) => [
      svg("line.grid", { x1: 0, x2: "100%", y1: y(f1), y2: y(f1) }),
      svg("text.up", { x: -8, y: y(f1) }, String(f1)),
    ]),
    across.map((labels) => svg("text", { x: x(labels), y: "100%", dy: 20 }, String(labels))),
    svg("text", { x: "50%", y: "100%", dy: 40 }, "Labels"),
    svg("text.up", { x: -8, y: -22 }, "F1"),
    points.map((point, number) => {
      const [at, before] = [x(point.labels), points[number - 1]];
      return [
        point.interval && svg("line.interval", { x1: at, x2: at, y1: y(point.interval[0]), y2: y(point.interval[1]) }),
        before && svg("line.trend", { x1: x(before.labels), y1: y(before.f1), x2: at, y2: y(point.f1) }),
        svg("circle", { cx: at, cy: y(point.f1), r: 4.5 }, svg("title", said(point))),
      ];
    }),
  );
}

function table(points) {
  const cells = ({ labels, f1, interval, questions }) => [
    labels,
    f1.toFixed(1),
    interval?.map((end) => end.toFixed(1)).join(" to ") ?? "none",
    questions,
  ];
  return el(
    "details.small",
    el("summary", "As a table"),
    el(
      "table.list",
      el(
        "thead",
        el(
          "tr",
          ["Labels", "F1", "Interval", "Held out"].map((name) => el("th.quiet", { scope: "col" }, name)),
        ),
      ),
      el(
        "tbody",
        points.map((point) =>
          el(
            "tr",
            cells(point).map((cell) => el("td", String(cell))),
          ),
        ),
      ),
    ),
  );
}
