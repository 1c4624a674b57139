// Whole words, and offsets. JavaScript counts UTF-16 units, and the server counts code points.
// A span is [start, end], and everything but `toUnits` and `toPoints` is in units.

export function toUnits(text, points) {
  let units = 0;
  for (let seen = 0; seen < points; seen++) units += text.codePointAt(units) > 0xffff ? 2 : 1;
  return units;
}

export function toPoints(text, units) {
  let points = 0;
  for (let at = 0; at < units; points++) at += text.codePointAt(at) > 0xffff ? 2 : 1;
  return points;
}

/** A regular expression's source that finds typed words, whatever white space parts them. */
export const searchPattern = (typed) =>
  typed
    .trim()
    .replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")
    .replace(/\s+/g, "\\s+");

const HASH_FACTOR = 1000003;
const hashStep = (hash, letter) => (Math.imul(hash, HASH_FACTOR) + letter.codePointAt(0)) | 0;

/** A few letters by which an address knows a passage again, without holding its words. */
export const fingerprint = (text) => ([...text].reduce(hashStep, 0) >>> 0).toString(36);

/** Where a passage of that `fingerprint` and length starts, nearest to `near`, or null. All in code points. */
export function findPassage(text, print, length, near) {
  const letters = [...text];
  if (!(length > 0 && length <= letters.length)) return null;
  const wanted = parseInt(print, 36) | 0;
  let [hash, weightOfLeaving, best] = [0, 1, null];
  letters.forEach((letter, at) => {
    hash = hashStep(hash, letter);
    if (at < length) weightOfLeaving = Math.imul(weightOfLeaving, HASH_FACTOR);
    else hash = (hash - Math.imul(weightOfLeaving, letters[at - length].codePointAt(0))) | 0;
    const start = at + 1 - length;
    if (start >= 0 && hash === wanted && (best === null || Math.abs(start - near) < Math.abs(best - near)))
      best = start;
  });
  return best;
}

// The reader's words (text/tokenizer.py), except that an emoji is never cut.
const UNSPACED = ["Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar"]
  .map((name) => `\\p{sc=${name}}`)
  .join("");
const RAISED = "¹²³⁰⁴-⁹";
const ATTACHED = String.raw`[\p{M}\p{Emoji_Modifier}\u{e0020}-\u{e007f}]*`;
const WORD = new RegExp(
  [
    String.raw`['’](?:s|t|d|m|re|ve|ll)(?![\p{L}\p{M}\p{N}])`,
    String.raw`\d+(?:[.,:]\d+)+`,
    `[a-z]{1,2}[²³]|[${RAISED}]+`,
    String.raw`(?:(?![${UNSPACED}${RAISED}])[\p{L}\p{N}][\p{M}\u00ad\u200c\u200d]*)+`,
    String.raw`\p{Regional_Indicator}{2}`,
    String.raw`\S${ATTACHED}(?:\u200d\S${ATTACHED})*`,
  ].join("|"),
  "giu",
);

/** The words of a text, each known by its number. A sign of punctuation counts as one. */
export class Words {
  constructor(text) {
    this.text = text;
    this.spans = Array.from(text.matchAll(WORD), (word) => [word.index, word.index + word[0].length]);
  }

  /** The first and last word that a span touches, or null if it holds only spaces. */
  within([start, end]) {
    const first = this.spans.findIndex((word) => word[1] > start);
    const last = this.spans.findLastIndex((word) => word[0] < end);
    return first >= 0 && first <= last ? [first, last] : null;
  }

  span(one, other) {
    return [this.spans[Math.min(one, other)][0], this.spans[Math.max(one, other)][1]];
  }

  /** The nearest word before (`by` is -1) or after (1) that passes `test`, or else the last one. */
  seek(from, by, test) {
    let at = from;
    while (this.spans[at + by] && !test((at += by)));
    return at;
  }

  isPunctuation = (number) => /^[.,;:!?。、]$/.test(this.text.slice(...this.spans[number]));

  startsSentence = (number) => {
    const [before, start] = [this.spans[number - 1]?.[0], this.spans[number][0]];
    return /[.!?]\s|[\n。]/.test(this.text.slice(before, start));
  };
}
