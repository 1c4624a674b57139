"""What a little English tells the choice reader: function words, names, negation and time."""

import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.batching.batch import Batch
from mcmemnet.english import lexicon
from mcmemnet.text import cleaning, word_forms

KINDS = {
    "asks_who": "who|whose|name",
    "asks_where": "where",
    "asks_why": "why",
    "asks_count": r"how\s+many",
    "asks_when": "when|after|before",
    "asks_not": "not|never|cannot|except|no|['’]t",
}
"""The words that mark each kind of question."""
_NEGATION = KINDS["asks_not"]
_QUESTION_WORDS = "|".join(lexicon.QUESTION_WORDS)
_PRONOUNS = "he|she|they|him|her|them|his|their|i|me|my|we|it"
_FUNCTION_WORDS = (
    f"{_PRONOUNS}|its|you|your|our|us|a|an|the|this|that|there|be|do|have|will|would|can|could"
    "|should|of|to|in|on|at|for|with|as|by|from|about|and|or|but|so|because|if|then|than|very"
    "|'s|'t|story|many|kind|type|happen"
)
_NAMING = "name|names|named|called"
_SPELLINGS = {
    "pronoun": _PRONOUNS,
    "negative": _NEGATION,
    "hedge": r"or|maybe|might|could|would|if|thought|wanted|\?",
    "preposition": "in|at|to|on|under|into|behind|by|near",
    "naming": _NAMING,
    "reason": "because|since|so|to",
}
_NEW_CLAUSE = r'"|\b(?:when|because|if|after|that|so|but|since)\b'
_FUNCTION_WEIGHT = 0.1
_RARE = 0.7
"""Rarer words count alike, or a word would weigh more in a new story than it did in training."""


def word_cues(batch: Batch, axis: str) -> Batch:
    """Returns each word's `id`, `shape`, `stem`, `content` (1 or 0) and `weight`, `[N]`."""
    words = {name: batch[f"{axis}_{name}"] for name in ("id", "shape", "stem")}
    asking, function = (
        among(words["stem"], word_forms.stems(tf.constant(listed.split("|"))))
        for listed in (_QUESTION_WORDS, _FUNCTION_WORDS)
    )
    empty = asking | (words["shape"] == word_forms.PUNCTUATION)
    weight = tf.where(empty, 0.0, tf.where(function, _FUNCTION_WEIGHT, 1.0))
    rarity = tf.minimum(batch[f"{axis}_rarity"] / _RARE, 1.0)
    return words | {"content": tf.floor(weight), "weight": weight * rarity}


def token_cues(batch: Batch) -> Batch:
    """Returns the passages' `word_cues`, `sentence`, and a flag for `name` and each _SPELLINGS."""
    row, sentence = batch["token_row"], batch["token_sentence"]
    offset = tf.gather(ragged.starts(tf.strings.length(batch["passage"])), row)
    start, size = offset + batch["token_start"], batch["token_end"] - batch["token_start"]
    spellings, spelling = tf.unique(
        tf.strings.substr(tf.strings.reduce_join(batch["passage"]), start, size)
    )
    spellings = cleaning.clean_phrases(spellings)

    def spelled(pattern: str) -> tf.Tensor:
        return tf.gather(tf.strings.regex_full_match(spellings, pattern), spelling)

    cues = word_cues(batch, "token")
    keys, word, count = tf.unique_with_counts(ragged.pair_key(row, cues["stem"]))
    place = ragged.pair_key(row, sentence)
    inside = place == tf.pad(place, [[1, 0]], constant_values=-1)[:-1]
    # One capital at the start of a sentence proves nothing.
    proven = ragged.any_of(inside, word, tf.size(keys)) | (count > 1)
    name = proven & ~ragged.any_of(~spelled(r"\p{Lu}.*"), word, tf.size(keys))
    return (
        cues
        | {"sentence": sentence, "name": tf.gather(name, word) & (cues["content"] > 0)}
        | {flag: spelled(f"(?i){words}") for flag, words in _SPELLINGS.items()}
    )


def question_cues(question: tf.Tensor) -> Batch:
    """Reads `question [B]`.

    Returns:
        1 or 0 for each of KINDS. `inverted`: 1 if the clause that asks is negative, as in "Who
        did not come?". `direction`: 1 if it asks what came after, -1 for before. `end`: 1 if it
        asks what came last, -1 for first. `side`: 1 if it asks for an object, -1 for a subject.
        `naming`: 1 if it asks what something is called.
    """
    question = cleaning.fold(cleaning.clean_phrases(question))
    asking = tf.strings.regex_replace(question, rf"(?s)^.*?\b(?:{_QUESTION_WORDS})\b", "", False)
    asking = tf.strings.regex_replace(asking, rf"(?s)(?:{_NEW_CLAUSE}).*", "")
    subject = _says(question, "who|what|which") * (
        1 - _says(question, "did|does|do|is|was|are|were|didn|doesn")
    )
    return {kind: _says(question, words) for kind, words in KINDS.items()} | {
        "inverted": negative(asking) * (1 - _says(question, "why|how")),
        "direction": _says(question, "after|next|then") - _says(question, "before"),
        "end": _says(question, "last|end|finally") - _says(question, "first"),
        "side": _says(question, "did|does|do") - subject,
        "naming": _says(question, _NAMING),
    }


def negative(texts: tf.Tensor) -> tf.Tensor:
    """Returns 1 for each text that holds a negation, else 0."""
    return _says(texts, _NEGATION)


def among(stems: tf.Tensor, others: tf.Tensor) -> tf.Tensor:
    """`np.isin`, without a table of all pairs."""
    distinct, index = tf.unique(tf.concat([others, stems], 0))
    listed = ragged.counts(index[: tf.size(others)], tf.size(distinct)) > 0
    return tf.gather(listed, index[tf.size(others) :])


def _says(texts: tf.Tensor, words: str) -> tf.Tensor:
    return tf.cast(tf.strings.regex_full_match(texts, rf"(?is).*\b(?:{words})\b.*"), tf.float32)
