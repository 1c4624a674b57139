// The question's form, for the documents or for a pasted passage.

import { address, go, link } from "../address.js";
import { post } from "../api.js";
import { el, fill, listen } from "../dom.js";
import { labelsOf } from "../labelling.js";
import { empty, field, form, loader } from "../parts.js";
import { canLabel, status } from "../status.js";
import { counted, oneLine } from "../wording.js";
import { result } from "./result.js";

// Back shows an answer at once, and as it was, unless the reader has been switched since.
const answered = new Map();
const KEPT = 30;
let draft = { passage: "", candidates: "" };

export function ask(root, { view, q = "" }) {
  const pasting = view === "paste" || !status.documents;
  const pasted = history.state?.passage ? history.state : null;
  const question = oneLine(q);
  const ready = question && (pasting ? pasted : status.documents.count);
  const box = el("input.question", {
    value: q, required: true, pattern: ".*\\S.*", title: "Type a question", dir: "auto", autocomplete: "off", enterkeyhint: "search",
    placeholder: status.task === "cloze" ? "A question, or a sentence with ___ for the blank" : "Type a question",
    "aria-label": "Question", "aria-keyshortcuts": "/",
  });
  const asking = el("div.asking", box, el("button.primary", "Ask"));
  const submit = () => go(address({ view, q: oneLine(box.value) }), pasting ? draft : {});
  const region = el("div.stack.result", { tabindex: -1, role: "region", "aria-label": "Answer" });
  if (pasted) draft = { passage: pasted.passage, candidates: pasted.candidates };
  fill(
    root,
    el(ready && !pasting ? "h1.unseen" : "h1", pasting ? "Ask about a passage" : "Ask your documents"),
    form(submit, pasting && passageFields(), asking),
    region,
  );
  if (!ready) {
    const introduce = () => fill(region, pasting ? aboutPasting(question) : aboutDocuments());
    listen(region, "status", introduce);
    introduce();
    return (pasting && !draft.passage ? root.querySelector("textarea") : box).focus();
  }

  const request = { question, ...(pasting && { passage: pasted.passage, ...candidatesIn(pasted.candidates) }) };
  const load = () => Promise.all([answerTo(request), canLabel() ? labelsOf(question) : []]);
  loader(region, "Reading…", load, ([answer, labels]) => {
    fill(region, result({ ...answer, ...request }, labels));
    // The single keys need the focus out of the form, unless the next question is being typed.
    if (!document.activeElement.closest("form")) region.focus({ preventScroll: !pasting });
  })();
}

async function answerTo(request) {
  const key = JSON.stringify([history.state?.entry, status.reader.id, request.question]);
  if (!answered.has(key)) answered.set(key, await post("ask", request));
  if (answered.size > KEPT) answered.delete(answered.keys().next().value);
  return answered.get(key);
}

function candidatesIn(lines) {
  const candidates = lines.split("\n").map((line) => line.trim()).filter(Boolean);
  return candidates.length ? { candidates } : {};
}

function passageFields() {
  const area = (name, attributes) =>
    el("textarea", { dir: "auto", oninput: (event) => (draft[name] = event.target.value), ...attributes }, draft[name]);
  const needed = status.task === "choice";
  return [
    field("Passage", area("passage", { rows: 6, required: true, placeholder: "Paste the text to read" })),
    status.task !== "span" && field(`Possible answers, one on each line${needed ? "" : " (optional)"}`, area("candidates", { rows: 3, required: needed })),
  ];
}

function aboutPasting(question) {
  return [
    question && el("p.note.plain", "An address holds the question but not the passage. Paste that above, and ask."),
    status.documents
      ? el("p.small", link({}, "Ask the documents instead"))
      : el("p.small.quiet", "To ask a whole folder, start the server with ", el("code", "--documents=FOLDER"), "."),
  ];
}

function aboutDocuments() {
  const { name, count, unread } = status.documents;
  const list = (text) => link({ view: "documents" }, text);
  const paste = link({ view: "paste" }, "ask about a passage that you paste");
  return [
    count
      ? empty(
          "Every answer is a quotation",
          ["The reader searches ", list(counted(count, "document")), " in ", el("bdi", name), ", and shows where the answer stands. Ask a whole question, in words that the documents might use."],
          ["You can also ", paste, "."],
        )
      : empty("There are no documents yet", ["Put some files into ", el("bdi", name), ": they are picked up without a restart. Or ", paste, "."]),
    unread > 0 && el("p.small.quiet.centred", `${counted(unread, "file")} couldn't be read. `, list("See which, and why"), "."),
  ];
}
