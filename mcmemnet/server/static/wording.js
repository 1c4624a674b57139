// Puts numbers and places into plain words.

import { el } from "./dom.js";

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Never 0% or 100%: the reader is never certain. */
export const percent = (share) => `${Math.min(99, Math.max(1, Math.round(100 * share)))}%`;

const CONFIDENCE = [
  [85, "good", "Very likely right"],
  [65, "good", "Probably right"],
  [40, "warn", "Could be right"],
  [0, "plain", "Only a guess"],
];

export function confidence(share) {
  const [, tone, words] = CONFIDENCE.find(([least]) => Math.round(100 * share) >= least);
  const title = "The reader's own estimate of the chance that this answer is right";
  return el(`span.badge.${tone}`, { title }, `${words} · ${percent(share)}`);
}

export const oneLine = (text) => text.replace(/\s+/g, " ").trim();

/** Of many words the middle is left out, as the ends matter most. */
export function shortened(text) {
  const all = [...oneLine(text)];
  if (all.length <= 90) return all.join("");
  return `${all.slice(0, 50).join("").replace(/ \S*$/, "")} … ${all.slice(-35).join("").replace(/^\S* /, "")}`;
}

export const quote = (text) => ["“", el("bdi", shortened(text)), "”"];

/** A path on one line. If it doesn't fit, its folders give way before its last part does. */
export function path(text) {
  const at = text.lastIndexOf("/", text.length - 2);
  return el(
    "bdi.path",
    { title: text },
    at > 0 && el("span.folders", text.slice(0, at)),
    el("span.file", text.slice(Math.max(at, 0))),
  );
}

export function duration(seconds) {
  const whole = Math.round(seconds);
  return whole < 60 ? `${whole} s` : `${Math.floor(whole / 60)} min ${whole % 60} s`;
}
