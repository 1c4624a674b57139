// Starts the page, and shows the view that the address names.

import { follow, here, link, restoreScroll } from "./address.js";
import { cancelChoice } from "./choosing.js";
import { el, fill } from "./dom.js";
import { ignoreDoubleClicks, listenForKeys } from "./keys.js";
import { dismiss, notify } from "./notices.js";
import { empty, loader } from "./parts.js";
import { canLabel, loadStatus, status, watchStatus } from "./status.js";
import { ask } from "./views/ask.js";
import { wholeDocument } from "./views/document.js";
import { documents } from "./views/documents.js";
import { labels } from "./views/labels.js";
import { quick } from "./views/quick.js";
import { review } from "./views/table.js";
import { teach } from "./views/teach.js";

// Each view fills the element that it is given, and stops its work once that has left the page.
const VIEWS = new Map([
  ["table", { title: "Table", show: review }],
  ["ask", { title: "Ask", show: ask }],
  ["paste", { title: "Ask a passage", show: ask }],
  ["document", { title: "Document", show: wholeDocument }],
  ["documents", { title: "Documents", show: documents }],
  ["quick", { title: "Label quickly", show: quick, needsLabels: true }],
  ["labels", { title: "Labels", show: labels, needsLabels: true }],
  ["teach", { title: "Teach", show: teach, needsLabels: true }],
]);

const main = document.querySelector("main");

function show() {
  const place = here();
  const name = VIEWS.has(place.view) ? place.view : status.table && !canLabel() && !place.q ? "table" : "ask";
  const view = VIEWS.get(name);
  cancelChoice();
  dismiss();
  document.title = `${place.name || place.q || view.title} · mcmemnet`;
  for (const tab of document.querySelectorAll("nav a")) {
    tab.ariaCurrent = tab.dataset.views.split(" ").includes(name) ? "page" : null;
  }
  const root = el("div.view.stack");
  fill(main, root).focus({ preventScroll: true });
  if (view.needsLabels && !canLabel()) fill(root, el("h1", view.title), whyNoLabels());
  else view.show(root, place);
  restoreScroll(root);
}

function whyNoLabels() {
  if (!status.abilities.teachable) {
    const advice = [
      "To label and teach, start the server with a span reader's run, or without ",
      el("code", "--model_dir"),
      ".",
    ];
    return empty("This reader can't be taught here", advice);
  }
  return empty("This server keeps no labels", [
    "Start it again with ",
    el("code", "--labels=labels.jsonl"),
    " to correct answers and teach the reader.",
  ]);
}

loader(main, "Connecting…", loadStatus, () => {
  document.querySelector("nav [data-views=table]").hidden = !status.table;
  // Someone who came for the table isn't shown three views that only say how to get them.
  for (const tab of document.querySelectorAll("nav a"))
    if (status.table && !canLabel() && VIEWS.get(tab.dataset.views)?.needsLabels) tab.hidden = true;
  follow(show);
  listenForKeys();
  ignoreDoubleClicks();
  watchStatus();
  show();
  if (status.interrupted && here().view !== "teach")
    notify("warn", ["The last teaching was interrupted. ", link({ view: "teach" }, "Teach again"), "."]);
})();
