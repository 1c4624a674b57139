"""Reads small documents that once were misread, and says which of their cases hold.

python -m benchmarks.fault_cases --folder=faults

The folder's cases.json lists cases, each with its `file` and one of these:

  contains, lacks         The text, with single spaces, has all the first and none of the second.
  unread_reason_contains  A part is named as unread with that in the reason, or is read by OCR.
  question, answer        The reply from a folder of just this file contains `answer`, or for ""
                          is a refusal.

Questions are asked only with --questions, which loads the pretrained reader.
"""

import dataclasses
import json
import tempfile
from pathlib import Path
from typing import Any

from launch import _command
from mcmemnet.core.document import Document, Unread
from mcmemnet.core.options import Options, option
from mcmemnet.documents import Listed, list_files, read_documents
from mcmemnet.library.library import Library
from mcmemnet.reading.reader import SpanReader
from mcmemnet.search.index import Index

Case = dict[str, Any]


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(Options):
    folder: str = option("", "The folder with cases.json and its files.", required=True)
    ending: str = option("", "Only the files whose names end so, such as .pdf.")
    questions: bool = option(False, "Ask the cases' questions too.")


def main(flags: Flags) -> None:
    folder = Path(flags.folder)
    reader = SpanReader.pretrained() if flags.questions else None
    held, failed = 0, []
    for case in json.loads((folder / "cases.json").read_bytes()):
        path = folder / case["file"]
        if not path.name.endswith(flags.ending) or ("question" in case and not reader):
            continue
        if "question" in case and reader:
            fault = _wrong_answer(case, path, reader)
        else:
            fault = _wrong_text(case, path)
        if fault:
            failed.append(f"{path.name}: {fault}")
        else:
            held += 1
    _command.print_json({"held": held, "of": held + len(failed), "failed": failed})


def _wrong_text(case: Case, path: Path) -> str:
    [listed] = list_files(path)
    found = list(read_documents(listed)) if isinstance(listed, Listed) else [listed]
    documents = [each for each in found if isinstance(each, Document)]
    text = " ".join(" ".join(document.text for document in documents).split())
    faults = [f"lacks {words!r}" for words in case.get("contains", ()) if words not in text]
    faults += [f"has {words!r}" for words in case.get("lacks", ()) if words in text]
    if wanted := case.get("unread_reason_contains"):
        is_named = any(wanted in each.reason for each in found if isinstance(each, Unread))
        if not is_named and not any(document.by_ocr for document in documents):
            faults.append(f"no reason has {wanted!r}")
    return ", ".join(faults)


def _wrong_answer(case: Case, path: Path, reader: SpanReader) -> str:
    with tempfile.TemporaryDirectory() as data_dir:
        answer = Library(Index(path, Path(data_dir)), reader).ask(case["question"])
    given = "" if answer.status == "no_answer" else answer.found[0].answer
    is_right = case["answer"] in given if case["answer"] else not given
    return "" if is_right else f"{case['question']} {given!r}"


if __name__ == "__main__":
    _command.run(main, Flags)
