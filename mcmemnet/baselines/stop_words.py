"""The words that the distance term ignores."""

import logging
from pathlib import Path

from mcmemnet.core.errors import UserError
from mcmemnet.data import Dataset
from mcmemnet.tasks import task_named

_ENGLISH = """
    a an the this that these those each every either neither some any no all both few many much
    more most less least other others another such same own several enough
    i me my mine myself you your yours yourself yourselves he him his himself she her hers herself
    it its itself we us our ours ourselves they them their theirs themselves one
    someone something somebody anyone anything anybody everyone everything everybody none nothing
    nobody who whom whose what which when where why how whoever whatever whenever wherever
    am is are was were be been being have has had having do does did doing done
    can cannot could may might must shall should will would
    about above across after against along among around as at before behind below beside besides
    between beyond by down during except for from in inside into near of off on onto out outside
    over per since through throughout to toward towards under until up upon via with within without
    and but or nor so yet if because although though while whereas whether unless than
    not also just only even still too very quite rather almost already again always never ever
    often sometimes now then once here there however therefore thus otherwise else perhaps
"""
"""Determiners, pronouns, auxiliaries, prepositions, conjunctions and the commonest adverbs."""


def stop_words(path: str | None, dataset: Dataset) -> frozenset[str]:
    """Returns those in the file at `path`, else the corpus's own, else ours."""
    if path:
        try:
            words = Path(path).expanduser().read_text("utf-8-sig").lower().split()
        except (OSError, UnicodeDecodeError) as error:
            raise UserError(f"Can't read the stop words in {path} as UTF-8: {error}") from error
        if not words:
            raise UserError(f"{path} holds no stop words. Write one a line.")
        return frozenset(words)
    if dataset.stop_words:
        return dataset.stop_words
    if dataset.task and not task_named(dataset.task).candidates_are_mentioned:
        logging.getLogger("mcmemnet").warning(
            "%s came without stop words, so ours are used. For MCTest's published scores, "
            "pass its authors' list as --stop_words=stopwords.txt.",
            dataset.name,
        )
    return frozenset(_ENGLISH.split())
