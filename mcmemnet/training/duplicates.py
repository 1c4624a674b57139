"""Finds source passages that would leak the target's validation or test passages."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from mcmemnet.data.corpus import Corpus
from mcmemnet.text.vocabulary import FIRST_WORD

_BATCH = 2048
_SHORTEST_SENTENCE = 6
_BOILERPLATE = 3


def duplicates(source: Corpus, held_out: Sequence[Corpus]) -> np.ndarray:
    """Returns whether each source question's passage is one of the held-out passages.

    It is if the text is the same, or if most of its sentences are in one held-out passage. That
    catches a copy with a sentence left out, or with names in place of markers. Sentences that
    many held-out passages share are no evidence.
    """
    found = np.isin(source.passages, np.concatenate([corpus.passages for corpus in held_out]))
    # A passage goes by its sentences: a corpus may number its entities anew for each question.
    known = pd.concat(
        _sentences(corpus, rows)
        .assign(passage=lambda table: table.groupby("row")["sentence"].transform("sum"))
        .drop(columns="row")
        for corpus in held_out
        for rows in corpus.store.parts(_BATCH)
    ).drop_duplicates()
    known = known[known.groupby("sentence")["passage"].transform("size") <= _BOILERPLATE]
    for rows in source.store.parts(_BATCH):
        table = _sentences(source, rows)
        shared = table.merge(known).groupby(["row", "passage"]).size().groupby("row").max()
        most = 2 * shared > table.groupby("row").size()[shared.index]
        found[shared.index[most & (shared > 2)]] = True
    return found


def _sentences(corpus: Corpus, rows: np.ndarray) -> pd.DataFrame:
    """Returns the row, and a hash of the words other than entities, of each longer sentence."""
    batch = corpus.store.read(rows, rows, ("token_type", "token_sentence"))
    word = batch["token_type"] >= FIRST_WORD
    row, sentence = batch["token_row"][word], batch["token_sentence"][word]
    hashes = pd.util.hash_array(np.array(corpus.words, object), categorize=False)
    sums = np.append(np.uint64(0), np.cumsum(hashes[batch["token_type"][word] - FIRST_WORD]))
    starts = np.flatnonzero(np.diff(row, prepend=-1) | np.diff(sentence, prepend=-1))
    bounds = np.append(starts, len(row))
    table = pd.DataFrame({"row": row[starts], "sentence": np.diff(sums[bounds])})
    return table[np.diff(bounds) >= _SHORTEST_SENTENCE].drop_duplicates()
