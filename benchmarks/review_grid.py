"""Times the page on a large table: opening it, scrolling, sorting, filtering and searching.

python -m benchmarks.review_grid --folder=runs/review-grid

The server and the page are the real ones. The cells are invented, since only their number matters.
Times are Chromium's own, from the action until the grid has been laid out again: `ms` by the
clock, and `cpu_ms` of the page's thread, which a busy machine doesn't lengthen.
"""

import dataclasses
import random
import time
from pathlib import Path
from typing import Any
from unittest import mock

from benchmarks._review import chromium, serving, until_filled
from benchmarks._server import TOKEN
from launch import _command
from mcmemnet.core.options import Options, option
from mcmemnet.review.guessing import Guesser
from mcmemnet.search.index import Index
from mcmemnet.tables.cells import Cell, State, Value
from mcmemnet.tables.column_reader.reader import LearnedColumn

_WORDS = ("alder", "birch", "canal", "dove", "elm", "heron", "iris", "kiln", "larch", "mill")
_KINDS = ("text", "number", "date", "clause")
_SCROLLS = 20
_ACTIONS = {
    "sort": "choose(1, 'Sort ascending')",
    "sort_numbers": "choose(2, 'Sort descending')",
    "filter": "await set('select', 'unsure', 'change')",
    "search": "await set('input', 'kiln larch mill', 'input')",
    "search_in_vain": "await set('input', 'no such words', 'input')",
    "show_all": "await set('input', '', 'input')",
    "scroll": f"""for (let step = 1; step <= {_SCROLLS}; step++) {{
        document.querySelector('.grid').scrollBy(300, 9000); await drawn(); }}""",
}
_DOING = """async () => {
  const drawn = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const choose = (column, item) => {
    document.querySelectorAll('.heading button')[column].click();
    [...document.querySelectorAll('.menu button')].find((one) => one.textContent === item).click();
  };
  const set = (tag, value, sign) => {
    const control = Object.assign(document.querySelector('.toolbar ' + tag), { value });
    control.dispatchEvent(new Event(sign));
    // A search begins when the typing pauses.
    return new Promise((done) => setTimeout(done, sign === 'input' ? 160 : 0));
  };
  const started = performance.now();
  ACTION;
  await drawn();
  return performance.now() - started;
}"""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(Options):
    folder: str = option("", "For the documents and the caches.", required=True)
    rows: int = option(10_000, "Documents.", least=1)
    columns: int = option(40, "Columns.", least=2)


def invented(_: Guesser, __: object, ___: str, learned: LearnedColumn) -> Cell:
    kind = learned.column.kind
    text = " ".join(random.choices(_WORDS, k=30 if kind == "clause" else 3))
    if kind in ("number", "date"):
        text = f"{random.randint(1900, 2099)}{'-03-14' if kind == 'date' else '.25'}"
    confidence = random.random()
    return Cell(State.VALUE if confidence > 0.1 else State.UNSURE, (Value(text),), confidence)


def measure(url: str) -> None:
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1920, "height": 1080})
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})

        def busy() -> float:
            metrics: Any = session.send("Performance.getMetrics")["metrics"]
            return 1000 * next(one["value"] for one in metrics if one["name"] == "TaskDuration")

        started, cpu = time.perf_counter(), time.process_time()
        page.goto(f"{url}?token={TOKEN}")
        page.wait_for_selector(".editor .value", timeout=300_000)
        opened = {"ms": 1000 * (time.perf_counter() - started), "cpu_ms": busy()}
        opened["server_cpu_ms"] = 1000 * (time.process_time() - cpu)
        _command.print_json({"action": "open"} | {name: round(ms) for name, ms in opened.items()})
        for name, action in _ACTIONS.items():
            before, times = busy(), _SCROLLS if name == "scroll" else 1
            clock = page.evaluate(_DOING.replace("ACTION", action))
            spent = {"ms": round(clock / times), "cpu_ms": round((busy() - before) / times)}
            _command.print_json({"action": name} | spent)


def main(flags: Flags) -> None:
    folder, data_dir = Path(flags.folder, f"documents-{flags.rows}"), Path(flags.folder, "cache")
    if not folder.exists():
        folder.mkdir(parents=True)
        for number in range(flags.rows):
            (folder / f"note-{number}.txt").write_text(f"This is note {number}.", "utf-8")
    random.seed(0)
    with (
        mock.patch.object(Guesser, "_fill", invented),
        serving(Index(folder, data_dir), data_dir, reader=None) as client,
    ):
        for number in range(flags.columns):
            column = {"name": f"Column {number}", "kind": _KINDS[number % len(_KINDS)]}
            client.send("POST", "table/columns", column)
        until_filled(client)
        measure(client.url)


if __name__ == "__main__":
    _command.run(main, Flags)
