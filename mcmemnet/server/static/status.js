// What the server has and is doing, kept up to date in the header and the footer.

import { here, link } from "./address.js";
import { get } from "./api.js";
import { announce, byId, el, fill } from "./dom.js";
import { notify, trouble } from "./notices.js";
import { counted } from "./wording.js";

const EVERY_MS = 4000;
let [asked, shown] = [0, 0];

/** The last reply of /api/status. */
export let status = null;

export const canLabel = () => Boolean(status.labels) && status.task === "span";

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
    const lost = "The connection to the server is lost. Labels that were saved are safe, and the page keeps trying.";
    trouble("status", error.code === "lost" ? lost : error.message);
  }
}

export async function watchStatus() {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, EVERY_MS));
    if (!document.hidden) await refreshStatus();
  }
}

function show() {
  const { documents, labels, reader, teaching } = status;
  byId("label-count").textContent = labels?.count ? labels.count.toLocaleString("en") : "";
  byId("teaching").hidden = !teaching;
  trouble("documents", documents?.error ? `Changes to the documents aren't being picked up: ${documents.error}` : "");
  fill(
    byId("about"),
    documents && [link({ view: "documents" }, counted(documents.count, "document")), " in ", el("bdi", documents.name), " · "],
    documents?.unread > 0 && [link({ view: "documents" }, `${counted(documents.unread, "file")} couldn't be read`), " · "],
    `Reader: ${reader.name}`,
  );
  announce("status");
}
