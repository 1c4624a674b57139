// The documents that are searched, and the files that couldn't be read.

import { link } from "../address.js";
import { get } from "../api.js";
import { el, fill } from "../dom.js";
import { empty, loader, pager } from "../parts.js";
import { counted, quote } from "../wording.js";

export function documents(root, { q: question }) {
  const region = el("div.stack");
  const pages = pager("Search the files' names", 100, (options) => reload(options));
  const reload = loader(region, "Listing the documents…", () => get("documents", pages.query), ({ total, documents: names, unread }) => {
    const reasons = unread.map(({ name, reason }) => el("tr", el("th", { scope: "row" }, el("bdi", name)), el("td.quiet", reason)));
    const links = names.map((name) => el("tr", el("td", link({ view: "document", name, q: question }, el("bdi", name)))));
    const table = (rows) => el("div.card", el("table.list", el("tbody", rows)));
    fill(
      region,
      unread.length > 0 && !pages.query.offset &&
        el(
          "details",
          { open: unread.length <= 10 },
          el("summary", `${counted(unread.length, "file")} couldn't be read`),
          el("p.quiet.small", "No answer comes from these. A file that you mend or replace is picked up without a restart."),
          table(reasons),
        ),
      total
        ? [el("h2.section", counted(total, "document")), table(links)]
        : empty("No documents", pages.query.contains ? "None has that in its name." : "Put some files into the folder."),
      pages.controls(total),
    );
  });
  fill(root, el("h1", "Documents"), question && el("p.quiet", "Open the one that answers ", quote(question)), pages.box, region);
  reload();
}
