"""Takes a question through both hops to its answer."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from mcmemnet.answers import span_rules
from mcmemnet.answers.fitted import Fitted
from mcmemnet.answers.offsets import utf8
from mcmemnet.answers.reader import BaseReader, check_min_confidence
from mcmemnet.answers.span_answer import SpanAnswer, best_few
from mcmemnet.answers.span_rules import FARTHEST
from mcmemnet.answers.span_shapes import Shape
from mcmemnet.core import limits
from mcmemnet.core.errors import UserError
from mcmemnet.core.hashes import code_version
from mcmemnet.core.question import Question, distinct_candidates
from mcmemnet.core.threads import in_threads
from mcmemnet.encoders.hub import DEFAULT_READER
from mcmemnet.files import storage
from mcmemnet.reading import decoding, hyphenation, pieces
from mcmemnet.reading.conversion import cache
from mcmemnet.reading.conversion.cache import Converted
from mcmemnet.reading.encoder import Encoder
from mcmemnet.reading.excerpts import Excerpt, excerpts_of
from mcmemnet.reading.first_hop import Memories
from mcmemnet.reading.mentions import mentions_of
from mcmemnet.reading.rescorer import Rescorer
from mcmemnet.reading.tokens import Tokens, tokenize
from mcmemnet.run_files import search_lessons, stored_model

_ANSWERING_CODE = ("english", "answers", "reading")
_REMEMBERED_PASSAGES = 4
"""Questions in a row often share a passage, which is then split only once."""


class _Reading(NamedTuple):
    """What both hops made of a question: the memories' `scores`, and the `logits` of `tokens`."""

    asked: Tokens
    memories: Memories
    edges: decoding.WordEdges
    mentions: np.ndarray
    scores: np.ndarray
    tokens: np.ndarray
    logits: np.ndarray

    def best_spans(self) -> tuple[np.ndarray, np.ndarray]:
        """Returns their first and last tokens, and their shapes."""
        spans, margins = decoding.best_spans(self.tokens, self.logits, self.mentions)
        if len(self.mentions):
            return spans, np.outer(margins, Shape(margin=1.0))
        spans = self.edges.moved(spans)
        return spans, self.edges.shapes(spans, margins, self.asked)


class SpanReader(BaseReader[SpanAnswer]):
    """Quotes the words of a passage that answer a question. Make one with `load` or `pretrained`.

    `mcmemnet.Reader` explains their arguments, and `ReadsSpans` the attributes.

    Attributes:
        rescorer: For a folder's search. It comes from the model hub, so a reader whose encoder
            came from a folder, as on a machine without a network, has none.
        lessons: What labels have taught that search.
    """

    task = "span"

    def __init__(
        self,
        converted: Converted,
        fitted: Fitted,
        rescorer: Rescorer | None,
        lessons: tuple[search_lessons.Lesson, ...] = (),
    ) -> None:
        self.fitted, self._converted, self.rescorer = fitted, converted, rescorer
        self.lessons = lessons
        described = converted.folder.name, fitted, code_version(_ANSWERING_CODE)
        self.identity = storage.fingerprint(repr(described))
        self._encoder = Encoder(converted.graph, converted.words)
        self._pieces = pieces.load(converted.vocabulary)

    @classmethod
    def load(
        cls,
        folder: str | Path,
        *,
        min_confidence: float = 0.0,
        always_answer: bool | None = None,
        float32: bool = False,
        download: bool = True,
        data_dir: str | Path | None = None,
    ) -> Self:
        """Opens the folder of a run of `--model=span`."""
        check_min_confidence(min_confidence)
        stored = stored_model.find(folder)
        if not stored.is_span_reader:
            raise UserError(f"{folder} is not a run of --model=span.")
        stored.warn_if_unfinished()
        fitted = Fitted(**stored.manifest.calibration).overruled(always_answer, min_confidence)
        is_from_hub = stored.manifest.encoder_revision is not None
        rescorer = Rescorer(download=download, data_dir=data_dir) if is_from_hub else None
        lessons = search_lessons.read(stored.folder)
        return cls(cache.of_run(stored, float32, data_dir), fitted, rescorer, lessons)

    @classmethod
    def pretrained(
        cls,
        name: str | Path | None = None,
        *,
        min_confidence: float = 0.0,
        always_answer: bool | None = None,
        float32: bool = False,
        download: bool = True,
        data_dir: str | Path | None = None,
    ) -> Self:
        """Opens an encoder that has an answer head, and so needs no training."""
        check_min_confidence(min_confidence)
        name = str(name or DEFAULT_READER)
        converted = cache.of_encoder(name, download, float32, data_dir)
        is_from_hub = not Path(name).expanduser().is_dir()
        rescorer = Rescorer(download=download, data_dir=data_dir) if is_from_hub else None
        return cls(converted, Fitted().overruled(always_answer, min_confidence), rescorer)

    def token_logits(self, passage: str, question: str) -> tuple[np.ndarray, np.ndarray]:
        """Returns the place of each token that was read, and its logits.

        Both are `[W, 2]`: a start and an end in the passage, and two logits less those of "no
        answer". A span's margin is the first logit of its first token plus the second of its last.
        """
        read = self._read(Question(passage=passage, question=question))
        if isinstance(read, str):
            return np.zeros((0, 2), int), np.zeros((0, 2), np.float32)
        return _characters(read.memories.tokens, read.tokens, read.tokens), read.logits

    def best_spans(self, passage: str, question: str) -> tuple[list[str], np.ndarray, np.ndarray]:
        """Returns the spans to choose among: their texts, first and last tokens, and shapes."""
        read = self._read(Question(passage=passage, question=question))
        if isinstance(read, str):
            return [], np.zeros((0, 2), int), np.zeros((0, len(Shape._fields)))
        spans, shapes = read.best_spans()
        places = _characters(read.memories.tokens, *spans.T)
        return [passage[start:end] for start, end in places], spans, shapes

    def word_vectors(self, words: Sequence[str]) -> np.ndarray:
        """Returns `[N, H]`: the mean vector of each word's pieces, as in mid-sentence, or zeros."""
        table = self._encoder.words
        vectors = np.zeros((len(words), table.shape[1]), np.float32)
        for row, word in enumerate(words):
            if ids := self._pieces.split(f" {utf8(word).decode()}").ids:
                vectors[row] = table[ids].mean(0)
        return vectors

    def _answer_many(self, questions: Iterable[Question]) -> Iterator[SpanAnswer]:
        if self._encoder.threads == 1:
            return map(self._answer_one, questions)
        return in_threads(self._answer_one, questions)  # One is prepared while another is read.

    def _answer_one(self, question: Question) -> SpanAnswer:
        read = self._read(question)
        return _no_span(question, read) if isinstance(read, str) else self._decided(question, read)

    def _read(self, question: Question) -> _Reading | str:
        """Runs both hops, or returns the status of a question that can't be read."""
        given = distinct_candidates(question.candidates)
        if _too_long(question, given):
            return "too_long"
        texts = [_passage_tokens(question.passage), *map(_tokens, (question.question, *given))]
        if not len(texts[0]):
            return "no_candidate"
        joins = hyphenation.joins_of(texts)
        memories, edges = _passage(texts[0], joins[0], frozenset(question.names.items()))
        asked, *candidates = map(hyphenation.rejoined, texts[1:], joins[1:])
        mentions = mentions_of(memories.tokens, candidates)
        if given and not len(mentions):
            return "no_candidate"
        if not len(asked):
            return "no_blank"

        settings = self._converted.settings
        traits = memories.traits(asked)
        scores = (traits * settings.hop_weights).sum(1).astype(np.float32)
        priority = scores.copy()
        priority[memories.memory[mentions]] += span_rules.MENTION_BONUS  # Once for each memory.
        excerpts = excerpts_of(memories, priority, asked, self._pieces, settings.sizes)
        read, logits = self._second_hop(excerpts)
        log_length = np.log(min(len(memories.tokens), span_rules.LONGEST_FOR_PRIOR))
        logits += span_rules.prior_of(traits[:, 0].max(), log_length, settings.prior_weights)
        return _Reading(asked, memories, edges, mentions, scores, read, logits)

    def _second_hop(self, excerpts: list[Excerpt]) -> tuple[np.ndarray, np.ndarray]:
        """Reads excerpts while it is unsure. Returns their tokens, in order, and their logits."""
        tokens, logits = np.zeros(0, int), np.zeros((0, 2), np.float32)
        for number, excerpt in enumerate(excerpts):
            pointed = self._encoder.logits(excerpt.pair)
            # The first piece stands for "no answer", against which excerpts can be compared.
            own = np.take_along_axis(pointed, excerpt.places, 0) - pointed[0]
            handicap = span_rules.LATER / 2 if number else 0
            tokens, logits = np.append(tokens, excerpt.tokens), np.vstack([logits, own - handicap])
            if len(tokens) and logits.max(0).sum() >= self._converted.settings.read_on_below:
                break
        order = np.argsort(tokens)
        return tokens[order], logits[order]

    def _decided(self, question: Question, read: _Reading) -> SpanAnswer:
        fitted, memories, tokens = self.fitted, read.memories, read.memories.tokens
        places = _characters(tokens, memories.first, memories.first + memories.length - 1)
        weights = decoding.softmax(span_rules.SHARPNESS * read.scores)
        known: dict[str, Any] = {
            "attention": tuple(zip(*places.T.tolist(), weights.tolist(), strict=True))
        }
        spans, shapes = read.best_spans()
        if not len(spans):
            silence = decoding.logistic((-FARTHEST / 10,), fitted.silence_weights)
            return _no_span(question, "no_answer", confidence=silence, **known)

        pick = decoding.choose(spans, shapes, fitted.shape_weights)
        chance = decoding.logistic(pick.traits, fitted.span_weights)
        listed = _characters(tokens, *np.vstack([spans[pick.number], spans]).T)
        guesses = best_few(question.passage, listed, pick.shares, chance)
        probabilities = {question.passage[start:end]: each for start, end, each in guesses}
        known |= {"margin": pick.margin, "guesses": guesses, "probabilities": probabilities}
        if pick.margin < fitted.least_margin and not fitted.always_answer:
            silence = decoding.logistic(pick.traits[:1], fitted.silence_weights)
            return _no_span(question, "no_answer", confidence=silence, **known)
        if chance < fitted.least_confidence:
            return _no_span(question, "low_confidence", confidence=chance, **known)
        start, end = listed[0].tolist()
        first, last = decoding.sentences_around(spans[pick.number], memories.sentence)
        return SpanAnswer(
            question=question,
            status="ok",
            answer=question.passage[start:end],
            start=start,
            end=end,
            confidence=chance,
            evidence=tokens.text[tokens.start[first] : tokens.end[last]],
            **known,
        )


@functools.lru_cache(_REMEMBERED_PASSAGES)
def _passage(
    tokens: Tokens, joins: hyphenation.Joins, names: frozenset[tuple[str, str]]
) -> tuple[Memories, decoding.WordEdges]:
    """Returns all that can be worked out about a passage before the question is known."""
    memories = Memories(hyphenation.rejoined(tokens, joins), dict(names))
    return memories, decoding.WordEdges(memories)


def _tokens(text: str) -> Tokens:
    return tokenize(utf8(text).decode())


_passage_tokens = functools.lru_cache(_REMEMBERED_PASSAGES)(_tokens)


def _too_long(question: Question, candidates: tuple[str, ...]) -> bool:
    return (
        len(utf8(question.passage)) > limits.BOOK_BYTES
        or len(utf8(question.question)) > limits.QUESTION_BYTES
        or len(candidates) > limits.CANDIDATES
        or any(len(utf8(candidate)) > limits.CANDIDATE_BYTES for candidate in candidates)
    )


def _characters(tokens: Tokens, first: np.ndarray, last: np.ndarray) -> np.ndarray:
    """Returns the start and end in the text, `[S, 2]`, of spans of tokens."""
    return np.stack([tokens.start[first], tokens.end[last]], 1)


def _no_span(question: Question, status: str, **known: Any) -> SpanAnswer:
    """Returns a result without an answer, with those of its fields that are known."""
    empty: dict[str, Any] = {
        "confidence": 0.0,
        "margin": -FARTHEST,
        "probabilities": {},
        "attention": (),
    }
    return SpanAnswer(
        question=question, status=status, answer="", start=0, end=0, evidence="", **empty | known
    )
