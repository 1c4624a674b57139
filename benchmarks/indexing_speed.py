"""Measures the processor time of indexing a folder, beside another checkout's, and as PDFs grow.

python -m benchmarks.indexing_speed --documents=contracts/pdfs --other=../released

The time is that of building the index, with the process that reads documents and without imports.
Each figure is the least of --repeats. `ten_times` joins the folder's PDFs until they have --pages
pages, and then ten times as many, and gives the ratio of the times.
"""

import contextlib
import dataclasses
import itertools
import tempfile
from pathlib import Path

import pikepdf

from benchmarks._checkouts import OWN, Checkout
from launch import _command
from mcmemnet.core.options import Options, option

_INDEX = """
import os, sys
from pathlib import Path
from mcmemnet.search.index import Index

before = sum(os.times()[:4])
Index(Path(sys.argv[1]), Path(sys.argv[2]))
for name, module in list(sys.modules.items()):
    if name.endswith("documents.worker"):
        module.stop()  # A process's time counts only when it has ended.
print(sum(os.times()[:4]) - before)
"""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(Options):
    documents: str = option("", "The folder to index.", required=True)
    other: str = option("", "Another checkout of the project, to compare with.")
    pages: int = option(100, "Of the shorter joined PDF. With 0, none is made.", least=0)
    repeats: int = option(2, "How many times each is indexed.", least=1)


def main(flags: Flags) -> None:
    documents = Path(flags.documents).resolve()
    with tempfile.TemporaryDirectory() as scratch:

        def seconds(checkout: Checkout, path: Path) -> float:
            folders = (tempfile.mkdtemp(dir=scratch) for _ in range(flags.repeats))
            printed = (checkout.output("-c", _INDEX, str(path), folder) for folder in folders)
            return round(min(map(float, printed)), 2)

        own = Checkout(OWN, scratch)
        row = {"seconds": seconds(own, documents)}
        if flags.other:
            row["other_seconds"] = seconds(Checkout(flags.other, scratch), documents)
            row["ratio"] = round(row["seconds"] / row["other_seconds"], 2)
        if flags.pages:
            short, long = (
                seconds(own, _joined(documents, pages, Path(scratch, f"{pages}.pdf")))
                for pages in (flags.pages, 10 * flags.pages)
            )
            row |= {"short_seconds": short, "ten_times": round(long / short, 1)}
        _command.print_json(row)


def _joined(folder: Path, pages: int, path: Path) -> Path:
    with contextlib.ExitStack() as stack, pikepdf.new() as joined:
        files = [stack.enter_context(pikepdf.open(each)) for each in sorted(folder.glob("*.pdf"))]
        for page in itertools.islice(itertools.cycle(p for f in files for p in f.pages), pages):
            joined.pages.append(page)
        joined.save(path)
    return path


if __name__ == "__main__":
    _command.run(main, Flags)
