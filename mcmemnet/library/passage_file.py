"""Gives the reader's answer about one whole document the care that a library's answers get."""

import dataclasses

from mcmemnet.answers.reader import ReadsSpans
from mcmemnet.answers.span_answer import SpanAnswer
from mcmemnet.core.document import Document
from mcmemnet.core.question import Question
from mcmemnet.library import echoes, guesses, mail_lines, replies
from mcmemnet.library.answer import Found
from mcmemnet.library.cells.choice import Cells
from mcmemnet.library.cells.in_place import as_typed
from mcmemnet.search.passages import Passage


def answer_from(reader: ReadsSpans, question: Question, document: Document) -> SpanAnswer:
    """Returns the cell that is asked for, or else the reader's answer made whole.

    The question's passage is the document's text.
    """
    (read,), fitted = echoes.read_past(reader, [question]), reader.fitted
    asked = read.question
    if asked.candidates or read.status not in ("ok", "no_answer", "low_confidence"):
        return read
    rows: dict[int, str] = {}
    if document.text != asked.passage:  # Plain text is read as it stands in its file.
        document = typed = as_typed(document, asked.passage)
        rows = typed.rows
    passage = Passage(document.name, None, (), 0, document.text, has_cells=bool(document.cells()))
    cells = Cells(asked.question, [(document, passage)])
    sources, refuted, _ = guesses.mended(
        asked.question, passage, read.guesses, cells, lambda: document
    )
    status, confidence = read.status, read.confidence
    if sources and status == "ok" and mail_lines.may_be_mail(passage):
        revised = list(replies.revised(reader, asked.question, sources, document, ()))
        sources, confidence = revised, confidence * revised[0][1] / sources[0][1]
    found = tuple(Found(source.text, chance, (source,)) for source, chance in sources)
    if line := guesses.by_label(asked.question, passage):
        ((source, confidence),) = line.sources
        found = (Found(source.text, confidence, (source,)),)
        status = "ok" if confidence >= fitted.least_confidence else "low_confidence"
    elif status != "no_answer" and (not found or (refuted and not fitted.always_answer)):
        status, confidence = "no_answer", 1 - (found[0].confidence if found else confidence)
    if cells.are_sure or cells.beat(found[0].sources[0] if status != "no_answer" else None):
        found = cells.found()
        confidence = found[0].confidence if found else 0.0
        if cells.blank:
            status, confidence = "no_answer", cells.blank_confidence
        else:
            status = "ok" if confidence >= fitted.least_confidence else "low_confidence"
    places = [(one.sources[0], one.sources[0].passage.start, one.confidence) for one in found]
    spans = tuple((at + source.start, at + source.end, chance) for source, at, chance in places)
    start, end = spans[0][:2] if status == "ok" else (0, 0)
    evidence = ""
    if status == "ok":
        evidence = rows.get(document.block_at(start)[0]) or found[0].sources[0].evidence
    is_as_read = (start, end) == (read.start, read.end) and not passage.has_cells
    return dataclasses.replace(
        read,
        answer=asked.passage[start:end],
        start=start,
        end=end,
        status=status,
        confidence=confidence,
        evidence=read.evidence if is_as_read else evidence,
        guesses=spans,
        probabilities={
            one.answer: max(other.confidence for other in found if other.answer == one.answer)
            for one in found
        },
    )
