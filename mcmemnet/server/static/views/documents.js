// The documents that are searched, and the files that couldn't be read.

import { link } from "../address.js";
import { el, fill } from "../dom.js";
import { empty, loader, pager } from "../parts.js";
import { onDocumentsChange } from "../status.js";
import { counted, quote } from "../wording.js";

export function documents(root, { q: question }) {
  const region = el("div.stack");
  const pages = pager("Search the files' names", 100, (options) => reload(options));
  const reload = loader(
    region,
    "Listing the documents…",
    () => pages.load("documents"),
    ({ total, documents: names, unread, partly_read }) => {
      const links = names.map((name) =>
        el("tr", el("td", link({ view: "document", name, q: question }, el("bdi", name)))),
      );
      fill(
        region,
        !pages.query.offset && [
          troubled(
            unread,
            "couldn't be read",
            "No answer comes from these. A file that you mend or replace is picked up without a restart.",
          ),
          troubled(partly_read, "read in part", "Answers come from the rest of each."),
        ],
        total
          ? [el("h2.section", counted(total, "document")), table(links)]
          : empty(
              "No documents",
              pages.query.contains ? "None has that in its name." : "Put some files into the folder.",
            ),
        pages.controls(total),
      );
    },
  );
  fill(
    root,
    el("h1", "Documents"),
    question && el("p.quiet", "Open the one that answers ", quote(question)),
    pages.box,
    region,
  );
  onDocumentsChange(root, () => reload({ quietly: true }));
  reload();
}

const table = (rows) => el("div.card", el("table.list", el("tbody", rows)));

function troubled(files, what, advice) {
  const reasons = files.map(({ name, reason }) =>
    el("tr", el("th", { scope: "row" }, el("bdi", name)), el("td.quiet", reason)),
  );
  const title = `${counted(files.length, "file")} ${what}`;
  return (
    files.length > 0 &&
    el("details", { open: files.length <= 10 }, el("summary", title), el("p.quiet.small", advice), table(reasons))
  );
}
