// What the server has and is doing, kept up to date in the header and the footer.

import { here, link } from "./address.js";
import { get } from "./api.js";
import { announce, byId, el, fill, listen } from "./dom.js";
import { notify, trouble } from "./notices.js";
import { counted } from "./wording.js";

const EVERY_MS = 4000;
let [asked, shown] = [0, 0];

/** The last reply of /api/status. */
export let status = null;

export const canLabel = () => Boolean(status.labels);

export async function loadStatus() {
  const mine = ++asked;
  const loaded = await get("status");
  if (mine < shown) return; // A later reply has overtaken this one.
  shown = mine;
  const changed = JSON.stringify(loaded) !== JSON.stringify(status);
  if (status?.teaching && !loaded.teaching && here().view !== "teach") {
    notify("plain", ["Teaching has ended. ", link({ view: "teach" }, "See how it went"), "."]);
  }
  status = loaded;
  if (changed) show();
}

/** As `loadStatus`, but a failure shows at the top of the page until the server is back. */
export async function refreshStatus() {
  try {
    await loadStatus();
    trouble("status", "");
  } catch (error) {
    const lost =
      "The connection to the server is lost. What was saved is safe, and the page keeps trying. If the server was started again, open the address that it printed.";
    trouble("status", error.code === "lost" ? lost : error.message);
  }
}

export async function watchStatus() {
  document.addEventListener("visibilitychange", () => document.hidden || refreshStatus());
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, EVERY_MS));
    if (!document.hidden) await refreshStatus();
  }
}

/** Calls `listener` whenever a document comes, goes or changes, as long as `element` is in the page. */
export function onDocumentsChange(element, listener) {
  const state = () => JSON.stringify(status.documents && { ...status.documents, error: null });
  let known = state();
  listen(element, "status", () => {
    if (known === state()) return;
    known = state();
    listener();
  });
}

function show() {
  const { documents, labels, reader, teaching } = status;
  byId("label-count").textContent = labels?.count ? labels.count.toLocaleString("en") : "";
  byId("teaching").hidden = !teaching;
  trouble("documents", documents?.error ? `Changes to the documents aren't being picked up: ${documents.error}` : "");
  trouble("absent", documents?.absent.slice(0, 2).join(" ") ?? "");
  fill(
    byId("about"),
    documents && [
      link({ view: "documents" }, counted(documents.count, "document")),
      " in ",
      el("bdi", documents.name),
      " · ",
    ],
    documents?.unread > 0 && [
      link({ view: "documents" }, `${counted(documents.unread, "file")} couldn't be read`),
      " · ",
    ],
    documents?.partly_read > 0 && [
      link({ view: "documents" }, `${counted(documents.partly_read, "file")} read in part`),
      " · ",
    ],
    `Reader: ${reader.name}`,
  );
  announce("status");
}
