"""Gives an English question the word order of a statement, with the blank where the answer stands.

Readers learn from statements with a blank, so "Who did Ann sell the boat to?" is read as
"Ann sell the boat to ___". The rules know function words and word endings, and no other grammar.
"""

import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.text.tokens import Tokens

_DO = "do|does|did"
_MODAL = "can|could|may|might|must|shall|should|will|would"
_AUXILIARY = f"{_DO}|{_MODAL}|is|are|was|were|has|have|had"
_PRONOUN = "i|you|he|she|it|we|they"
_DETERMINER = "the|an?|this|that|these|those|my|your|his|her|its|our|their|each|both"
_PREPOSITION = (
    "about|after|against|at|before|behind|by|during|for|from|in|into|near|of|on|onto|over|since"
    "|through|to|under|until|with|within|without"
)
_ADVERB = "when|while|because|if|as|last|yesterday|today|now|,"
_PARTICIPLE = (
    r"\pL{2,}(?:ed|ing)|been|born|bought|brought|built|caught|chosen|done|drawn|driven|found|given"
    "|grown|held|hidden|kept|known|led|left|lost|made|met|paid|put|run|seen|sent|set|shot|shown"
    "|sold|spoken|stolen|taken|taught|told|won|written"
)
_LONGEST_PHRASE = 5
"""In tokens, as in "which of the two firms"."""
_NOWHERE = 2**20


class _Words:
    """The Q tokens of B questions, in which a mention is one token."""

    def __init__(self, tokens: Tokens, index: tf.Tensor, rows: tf.Tensor) -> None:
        self._words, self._rows = tf.gather(tokens.types, tf.gather(tokens.type, index)), rows
        self.row = tf.gather(tokens.row, index) - rows
        self.count = ragged.counts(self.row, rows)
        self.place = ragged.positions(self.row, self.count)

    def match(self, pattern: str) -> tf.Tensor:
        return tf.strings.regex_full_match(self._words, pattern)

    def each(self, values: tf.Tensor) -> tf.Tensor:
        """Gives each token its question's value."""
        return tf.gather(values, self.row)

    def first(self, flags: tf.Tensor, after: tf.Tensor) -> tf.Tensor:
        """Returns each question's first flagged place past `after [B]`, or _NOWHERE."""
        places = tf.where(flags & (self.place > self.each(after)), self.place, _NOWHERE)
        return tf.minimum(tf.math.unsorted_segment_min(places, self.row, self._rows), _NOWHERE)

    def at(self, flags: tf.Tensor, place: tf.Tensor) -> tf.Tensor:
        """Returns each question's flag at `place [B]`, and False outside the question."""
        inside = (place >= 0) & (place < self.count)
        return ragged.take(flags, ragged.starts(self.count) + place, inside)

    def next(self, flags: tf.Tensor) -> tf.Tensor:
        return tf.roll(flags, -1, 0) & (self.place + 1 < self.each(self.count))


def statement_order(
    tokens: Tokens, index: tf.Tensor, is_mention: tf.Tensor, asks: tf.Tensor
) -> tf.Tensor:
    """Reorders the questions that have a question word and no blank.

    Args:
        tokens: Of B passages, then B questions.
        index: `[Q]`, the questions' tokens among those, with only the first token of a mention.
        is_mention: `[Q]`.
        asks: `[B]`, the token of each question word that serves as the blank, or -1.

    Returns:
        Places in `index`, in their new order, without question marks or an auxiliary "do".
    """
    words = _Words(tokens, index, tf.size(asks))
    start = tf.fill(tf.shape(asks), -1)
    wh = words.first(index == words.each(asks), start)
    name = is_mention | tf.gather(tokens.capital, index)
    preposition = words.match(_PREPOSITION) & ~is_mention
    fronted = words.at(preposition, wh - 1)  # "To whom ..."
    phrase = wh - tf.cast(fronted, tf.int32)
    verb = words.first(words.match(_AUXILIARY) & ~is_mention, wh)
    end = tf.minimum(words.first(words.match(r"[?.!]") & ~is_mention, verb), words.count)

    # A preposition whose object has moved to the front: "Who did Ann sell it to in May?"
    last = words.place == words.each(end) - 1
    stranded = words.first(preposition & (last | words.next(preposition)), verb + 1)
    inverted = (
        (wh < _NOWHERE)
        & ((phrase == 0) | words.at(words.match("[,.:;]|and|so|but"), phrase - 1))
        & _is_one_phrase(words, wh, verb)
        & _subject_follows(words, name, wh, verb, end, fronted, stranded < end)
    )
    gap = tf.where(~fronted & (stranded < end), stranded + 1, _gap(words, name, wh, verb, end))

    # Any other auxiliary goes back behind the subject: "Where was Ann born?"
    participle = words.first(words.match(_PARTICIPLE) & ~name, verb + 1)
    subject_end = words.first(~name & ~words.match(f"{_PRONOUN}|'s"), verb)
    unknown = tf.where(subject_end > verb + 1, subject_end, gap)
    home = tf.minimum(tf.where(participle < gap, participle, unknown), gap)

    place, moves = words.place, words.each(inverted)
    is_verb = moves & (place == words.each(verb))
    in_phrase = moves & (place >= words.each(phrase)) & (place < words.each(verb))
    rank = tf.where(in_phrase, 3 * words.each(gap) - 1, 3 * place)
    rank = tf.where(is_verb, 3 * words.each(home) - 2, rank)
    dropped = (is_verb & words.match(_DO)) | (words.match(r"\?") & words.each(asks >= 0))
    kept = ragged.where(~dropped | (is_mention & ~is_verb))
    order = tf.argsort(tf.gather(ragged.pair_key(words.row, rank), kept), stable=True)
    return tf.gather(kept, order)


def _is_one_phrase(words: _Words, wh: tf.Tensor, verb: tf.Tensor) -> tf.Tensor:
    """Whether all before the auxiliary is the question word's phrase, as "which firm" is."""
    clause = words.first(words.match(rf"\pL{{3,}}ed|said|says|that|{_PRONOUN}"), wh)
    takes_noun = words.at(words.match("what|which|whose|how"), wh)
    longest = tf.where(takes_noun, _LONGEST_PHRASE, 1)
    longest += tf.cast(words.at(words.match("else|exactly"), wh + 1), tf.int32)
    return (verb - wh <= longest) & (clause > verb)


def _subject_follows(
    words: _Words,
    name: tf.Tensor,
    wh: tf.Tensor,
    verb: tf.Tensor,
    end: tf.Tensor,
    fronted: tf.Tensor,
    stranded: tf.Tensor,
) -> tf.Tensor:
    """Tells "Who has Ann hired?" from "Who has hired Ann?" and "Who is Ann's aide?"."""
    never_subject = fronted | words.at(words.match("where|when|why|how|whom"), wh)
    named = words.at(name | words.match(_PRONOUN), verb + 1)
    described = words.at(words.match(_DETERMINER), verb + 1)
    after_name = words.first(~name & ~words.match(_PRONOUN), verb)
    acts = named & (after_name < end) & ~words.at(words.match("'s?|of|and|,"), after_name)
    ends_in_verb = words.at(words.match(_PARTICIPLE) & ~name, end - 1) & (end > verb + 2)

    # After "do" comes a subject, except in "Who did not go?" and "Who did the work on it?".
    other = words.match(f"not|{_PREPOSITION}") & ~words.match("of") & ~name
    shortest = tf.where(described, 3, 2)
    does = words.at(words.match(_DO), verb)
    does &= tf.minimum(words.first(other, verb), end) > verb + shortest
    modal = words.at(words.match(_MODAL), verb)
    return never_subject | does | ((named | described) & (modal | stranded | ends_in_verb)) | acts


def _gap(
    words: _Words, name: tf.Tensor, wh: tf.Tensor, verb: tf.Tensor, end: tf.Tensor
) -> tf.Tensor:
    """An object or a place comes before phrases such as "in May". Anything else comes last."""
    infinitive = words.match("to") & ~words.next(name | words.match(_DETERMINER))
    adjunct = words.match(f"{_PREPOSITION}|{_ADVERB}") & ~words.match("of") & ~infinitive & ~name
    subject = tf.where(words.at(words.match(_DETERMINER), verb + 1), 2, 1)
    before_adjunct = tf.minimum(words.first(adjunct, verb + subject + 1), end)
    return tf.where(words.at(words.match("when|why|how"), wh), end, before_adjunct)
