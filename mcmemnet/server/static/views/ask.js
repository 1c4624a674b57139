// The question's form, for the documents or for a pasted passage.

import { address, go, hasScrolled, link } from "../address.js";
import { get, post } from "../api.js";
import { el, fill, listen, speak } from "../dom.js";
import { labelsOf } from "../labelling.js";
import { button, empty, field, form, loader } from "../parts.js";
import { canLabel, onDocumentsChange, refreshStatus, status } from "../status.js";
import { counted, oneLine } from "../wording.js";
import { result } from "./result.js";

// Back shows an answer at once, and as it was, unless the reader or the documents have changed since.
const answered = new Map();
const KEPT = 30;
const SUGGESTED = 20;
let draft = { passage: "", candidates: "" };

export function ask(root, { view, q = "", document: only = "" }) {
  const pasting = view === "paste" || !status.documents;
  const pasted = history.state?.passage ? history.state : null;
  const question = oneLine(q);
  const ready = question && (pasting ? pasted : status.documents.count);
  const box = el("input.question", {
    value: q,
    required: true,
    pattern: ".*\\S.*",
    title: "Type a question",
    dir: "auto",
    autocomplete: "off",
    enterkeyhint: "search",
    placeholder: status.abilities.blanks ? "A question, or a sentence with ___ for the blank" : "Type a question",
    "aria-label": "Question",
    "aria-keyshortcuts": "/",
    "data-takes-typing": true,
  });
  const asking = el("div.asking", box, el("button.primary", "Ask"));
  const [limit, limitField] = pasting ? [] : documentField(only);
  const submit = () =>
    go(address({ view, q: oneLine(box.value), document: limit?.value.trim() || null }), pasting ? draft : {});
  const region = el("div.stack.result", { tabindex: -1, role: "region", "aria-label": "Answer" });
  if (pasted) draft = { passage: pasted.passage, candidates: pasted.candidates };
  fill(
    root,
    el(ready && !pasting ? "h1.unseen" : "h1", pasting ? "Ask about a passage" : "Ask your documents"),
    form(submit, pasting && passageFields(), asking, limitField),
    region,
  );
  if (!ready) {
    const introduce = () => fill(region, pasting ? aboutPasting(question) : aboutDocuments());
    listen(region, "status", introduce);
    introduce();
    return (pasting && !draft.passage ? root.querySelector("textarea") : box).focus();
  }

  const request = {
    question,
    ...(!pasting && only && { document: only }),
    ...(pasting && { passage: pasted.passage, ...candidatesIn(pasted.candidates) }),
  };
  const load = () => Promise.all([answerTo(request), canLabel() ? labelsOf(question) : []]);
  const outdated = el("div.stack");
  let askedOf;
  const read = loader(region, "Reading…", load, ([{ answer, documents }, labels]) => {
    askedOf = documents;
    const hint =
      canLabel() &&
      el(
        "p.key-hint.small.quiet",
        "Type your next question, or press ",
        el("kbd", "Esc"),
        " and then a button's letter.",
      );
    fill(region, fill(outdated), hint, result({ ...answer, ...(pasting ? request : { question }) }, labels));
    region.dataset.answered = "";
    speak(answer.answer || "No answer.");
    if (pasting && !hasScrolled()) region.scrollIntoView({ block: "nearest" });
  });
  onDocumentsChange(region, () => {
    if (pasting || askedOf === status.documents.version) return;
    fill(
      outdated,
      el(
        "div.note.warn.row.apart",
        el("p", "The documents have changed since this answer."),
        button("Ask again", read),
      ),
    );
  });
  // A keyboard on the screen would cover the answer.
  if (matchMedia("(pointer: coarse)").matches) region.focus({ preventScroll: true });
  else {
    box.focus({ preventScroll: true });
    box.select();
  }
  read();
}

/** Returns the answer, and the version of the documents that it is from. */
async function answerTo(request) {
  const key = JSON.stringify([history.state?.entry, request.question, request.document]);
  await refreshStatus();
  const [reader, documents] = [status.reader.id, status.documents?.version];
  const kept = answered.get(key);
  if (kept && kept.reader === reader && kept.documents === documents) return kept;
  const fresh = { answer: await post("ask", request), reader, documents };
  answered.set(key, fresh);
  if (answered.size > KEPT) answered.delete(answered.keys().next().value);
  return fresh;
}

/** Returns a box that limits a question to some documents and suggests their names, and its line. */
function documentField(value) {
  const names = el("datalist", { id: "document-names" });
  const box = el("input", {
    value,
    list: names.id,
    placeholder: "all documents",
    autocomplete: "off",
    title: "A document's name, or a pattern such as leases/*.pdf",
  });
  const suggest = async () => {
    const contains = box.value;
    const { documents = [] } = await get("documents", { contains, limit: SUGGESTED }).catch(() => ({}));
    if (contains === box.value)
      fill(
        names,
        documents.map((name) => el("option", { value: name })),
      );
  };
  for (const sign of ["focus", "input"]) box.addEventListener(sign, suggest);
  return [box, el("label.within.small.quiet", "Look in", box, names)];
}

function candidatesIn(lines) {
  const candidates = lines
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
  return candidates.length ? { candidates } : {};
}

function passageFields() {
  const area = (name, attributes) =>
    el("textarea", { dir: "auto", oninput: (event) => (draft[name] = event.target.value), ...attributes }, draft[name]);
  const needed = status.abilities.candidates === "needed";
  return [
    field("Passage", area("passage", { rows: 6, required: true, placeholder: "Paste the text to read" })),
    status.abilities.candidates !== "unused" &&
      field(
        `Possible answers, one on each line${needed ? "" : " (optional)"}`,
        area("candidates", { rows: 3, required: needed }),
      ),
  ];
}

function aboutPasting(question) {
  return [
    question && el("p.note.plain", "An address holds the question but not the passage. Paste that above, and ask."),
    status.documents
      ? el("p.small", link({ view: "ask" }, "Ask the documents instead"))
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
          [
            "The reader searches ",
            list(counted(count, "document")),
            " in ",
            el("bdi", name),
            ", and shows where the answer stands. Ask a whole question, in words that the documents might use.",
          ],
          ["You can also ", paste, "."],
        )
      : empty("There are no documents yet", [
          "Put some files into ",
          el("bdi", name),
          ": they are picked up without a restart. Or ",
          paste,
          ".",
        ]),
    unread > 0 &&
      el("p.small.quiet.centred", `${counted(unread, "file")} couldn't be read. `, list("See which, and why"), "."),
  ];
}
