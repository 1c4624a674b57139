"""First finds the documents that a question names, and then the passages within them.

A name often says which document is meant, and not which sentence: it stands in the path or at the
top, far from the answer.
"""

import collections
import difflib
import re
import types
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mcmemnet.core.question import Question
from mcmemnet.english import lexicon
from mcmemnet.library import acronyms, names, parties, references, rest_of_question, years
from mcmemnet.library.names import Name
from mcmemnet.search import words
from mcmemnet.search.gist import gist_of
from mcmemnet.search.passages import Passage, sentences_in
from mcmemnet.search.scoring import Hit, search
from mcmemnet.search.snapshot import Snapshot, Within

_TOP = 2500
"""The characters at the start of a document that count as its first page."""
_MOST_MENTIONS = 400
"""A name in more passages than this is looked for only in those that have it most."""
_MOST_NAMES = 8
_MOST_COMPARED = 12
"""Of a name's passages, the earliest so many are searched for another name's misspelling."""
_OWN_SHARE = 0.8
"""Documents are a name's own if they open with it, and have this share of its mentions."""
_FEW = 3
"""If more open with a name, and yet others mention it, it is a subject, such as a country."""
_ALIKE = 0.85
"""The share of their letters that two spellings of one name have in common."""

Mentions = dict[Name, list[Passage]]


class Scope(NamedTuple):
    """Where to look for the answer to a question.

    Attributes:
        question: It, with acronyms as the documents write them.
        hits: The passages to read, the best first.
        names: Those that chose the documents, and that a passage therefore needn't repeat.
        missing: Names that no document has, or that none has together.
        given: The question's words that the choice of documents has accounted for.
        roles: If there is one name, what each of the first documents calls that party.
    """

    question: str
    hits: Sequence[Hit] = ()
    names: tuple[Name, ...] = ()
    missing: tuple[str, ...] = ()
    given: str = ""
    roles: Mapping[str, parties.Roles | None] = types.MappingProxyType({})

    def put_to(self, hit: Hit) -> Question:
        """Returns what to give the reader, which refuses if a name is absent."""
        absent = [name for name in self.names if not name.is_in(hit.shown)]
        # A passage with several names is likely only to list them.
        left_out = self.names if absent or len(self.names) > 1 else ()
        question = self._by_role(hit) or rest_of_question.without(self.question, left_out)
        still_asked = [name.text for name in absent if name.text in question]
        text = parties.without_mirrored(hit.passage.text, question)
        text = rest_of_question.focused(text, question) if self.given else text
        topic = " ".join([*still_asked, hit.topic]).strip()
        shown = Hit(hit.passage._replace(text=text), topic=topic).shown
        return Question(passage=shown, question=question)

    def to_rescore(self, snapshot: Snapshot, hit: Hit) -> tuple[str, str]:
        """Returns a question and a text for the rescorer. No passage gains by having the names."""
        question = self._by_role(hit) or rest_of_question.without(self.question, self.names)
        still_asked = [name.text for name in self.names if name.text in question]
        text, topic = hit.passage.text, " ".join([*still_asked, hit.topic]).strip()
        gist = gist_of(snapshot, words.in_words_of(text, self.question), text)
        shown = Hit(hit.passage._replace(text=gist), topic=topic).shown
        return words.in_words_of(hit.shown, question), shown

    def _by_role(self, hit: Hit) -> str:
        """The question with its party's role for its name, if the passage goes by that."""
        roles, text = self.roles.get(hit.passage.document), hit.passage.text
        if roles and text.count(roles.own) > self.names[0].is_in(text):
            return roles.put(self.question, self.names[0])
        return ""


def scope_of(snapshot: Snapshot, question: str, within: Within) -> Scope:
    """`within` are the documents that the user chose. One alone needn't name itself."""
    question = acronyms.as_in_documents(snapshot, question, within)
    hits = search(snapshot, question, within)
    cased = question
    if names.says_nothing_by_case(question):
        cased = names.recased(question, [words.with_title(hit.passage) for hit in hits])
    named = names.names_in(cased)[:_MOST_NAMES]
    mentions = {name: _mentions(snapshot, name, within) for name in named}
    is_chosen = isinstance(within, str) or (within is not None and len(within) == 1)
    if not is_chosen:
        if missing := _missing(snapshot, question, mentions, within):
            return Scope(question, hits, missing=missing)
        hits = years.without_other_years(snapshot, question, hits)
    everywhere = Scope(question, hits)
    by_reference = _by_reference(snapshot, everywhere, mentions, within)
    return by_reference or _by_names(snapshot, everywhere, mentions)


def _missing(
    snapshot: Snapshot, question: str, mentions: Mentions, within: Within
) -> tuple[str, ...]:
    """The names that no document has, or else such a year."""
    absent = [
        name
        for name, passages in mentions.items()
        if not passages and _is_unknown(snapshot, name, within) and not _is_misspelt(name, mentions)
    ]
    return _as_typed(question, absent) or years.absent(snapshot, question, within)


def _by_reference(
    snapshot: Snapshot, everywhere: Scope, mentions: Mentions, within: Within
) -> Scope | None:
    """Narrows the scope to "the lease with Alder", or to "the cleaning contract"."""
    question, named = everywhere.question, list(mentions)
    reference = references.reference_in(question, named)
    listed = {n: mentions[n] for n in reference.names if mentions[n]} if reference else {}
    if reference and not all(name.may_be_a_word for name in listed):
        if meant := _referred_to(snapshot, listed):
            return _within_referred(snapshot, question, reference, meant)
        return everywhere._replace(missing=_as_typed(question, list(listed)))
    if subject := references.by_subject(question):
        reference, stems = subject
        others = [name for name in named if not reference.start <= name.start < reference.end]
        is_all = all(name.may_be_a_word for name in others)
        if is_all and (meant := _entitled(snapshot, stems, within)):
            return _within_referred(snapshot, question, reference, meant)
    return None


def _by_names(snapshot: Snapshot, everywhere: Scope, mentions: Mentions) -> Scope:
    """Narrows the scope to the documents that are about the question's names."""
    question = everywhere.question
    owners = {name: own for name in mentions if (own := _own_documents(name, mentions[name]))}
    if not owners:
        return everywhere
    documents = _meant(snapshot, owners)
    if not documents:
        exact = [name for name in owners if name.is_exact]
        is_apart = len(exact) > 1 and not _meant(snapshot, {n: owners[n] for n in exact})
        return everywhere._replace(missing=_as_typed(question, exact) if is_apart else ())
    chosen = years.of_the_year(snapshot, question, documents)
    named = rest_of_question.with_partners(question, list(mentions), owners)
    return _within_named(snapshot, question, chosen, named) or everywhere


def _referred_to(snapshot: Snapshot, mentions: Mentions) -> set[str]:
    """The documents that mention all parties, and of those, have the most on their first page."""
    rarest, *others = sorted(mentions, key=lambda name: (name.may_be_a_word, len(mentions[name])))
    common = {passage.document for passage in mentions[rarest]}
    at_top = collections.Counter({one.document for one in mentions[rarest] if one.start < _TOP})
    for name in others:
        passages = _mentions(snapshot, name, tuple(sorted(common))) if common else []
        if passages or not name.may_be_a_word:
            common = {passage.document for passage in passages}
            at_top.update({passage.document for passage in passages if passage.start < _TOP})
    most = max((at_top[document] for document in common), default=0)
    return {document for document in common if at_top[document] == most}


def _entitled(snapshot: Snapshot, stems: Sequence[str], within: Within) -> set[str]:
    """The agreements with these words in their path or first line."""
    found = {passage.document for passage in snapshot.holding(stems, _MOST_MENTIONS, within)}
    meant = set()
    for name in found:
        first_line = snapshot.top_of(name).partition("\n")[0]
        title = f"{words.without_endings(name)} {first_line}"
        if references.names_a_kind(title) and set(stems) <= set(words.stems(title)):
            meant.add(name)
    return meant


def _within_referred(
    snapshot: Snapshot, question: str, reference: references.Reference, meant: set[str]
) -> Scope:
    """Asks the rest of the question there."""
    documents = years.of_the_year(snapshot, question, meant)
    rest = reference.replaced(question, snapshot.document(documents[0]).text)
    hits = search(snapshot, rest, documents)
    if references.asks_of_making(rest):
        hits = rest_of_question.with_openings(snapshot, hits, documents[:_FEW])
    whole = [rest_of_question.with_clause(snapshot, hit, rest) for hit in hits]
    return Scope(rest, whole, given=question[reference.start : reference.end])


def _within_named(
    snapshot: Snapshot, question: str, documents: tuple[str, ...], named: tuple[Name, ...]
) -> Scope | None:
    """Searches for the rest of the question, unless the best passage for all of it has that."""
    hits = search(snapshot, question, documents)
    rest = rest_of_question.without(question, named)
    for name in named:
        rest = rest.replace(question[name.start : name.end], " ")
    telling = set(words.stems(" ".join(set(rest.lower().split()) - lexicon.FUNCTION_WORDS)))
    rarities = {stem: snapshot.rarity(stem) for stem in words.asked_stems(rest) if stem in telling}

    def held(hit: Hit) -> float:
        """How much of the rest its best sentence has."""
        text, title = hit.passage.text, words.stems(words.title_of(hit.passage))
        cuts = sentences_in(text)
        sentences = ({*title, *words.stems(text[start:end])} for start, end in cuts)
        return max(sum(rarities[stem] for stem in rarities if stem in one) for one in sentences)

    others = search(snapshot, rest, documents, is_narrowed=True) if rarities else []
    if not others:
        return Scope(question, hits) if hits else None
    typed = tuple(name._replace(text=question[name.start : name.end]) for name in named)
    has_the_rest = hits and held(hits[0]) >= held(others[0])
    best = rest_of_question.in_own_sections(hits if has_the_rest else others, hits, named) or hits
    whole = [rest_of_question.with_clause(snapshot, hit, rest) for hit in best]
    given = " ".join(name.text for name in typed)
    first = {hit.passage.document for hit in whole[:_FEW]} if len(typed) == 1 else set()
    roles = {name: parties.roles_of(typed[0], _preamble(snapshot, name)) for name in first}
    return Scope(question, whole, typed, given=given, roles=roles)


def _preamble(snapshot: Snapshot, document: str) -> str:
    return " ".join(passage.text for passage in snapshot.opening(_FEW, document))


def _mentions(snapshot: Snapshot, name: Name, within: Within) -> list[Passage]:
    passages = snapshot.holding(name.stems, _MOST_MENTIONS, within)
    if len(name.stems) > 1:
        together = [passage for passage in passages if name.is_in(words.with_title(passage))]
        return together if together or name.is_exact else passages
    return passages


def _is_unknown(snapshot: Snapshot, name: Name, within: Within) -> bool:
    """Whether a name that no passage has can't be ordinary words, or another's spelling."""
    joined = "".join(name.stems)
    apart = words.stems(" ".join(re.findall(r"\d+|\D+", joined)))
    spellings = [[joined], apart] if name.is_model else [[joined]]
    if name.may_be_a_word or any(
        name._replace(stems=tuple(stems)).is_in(words.with_title(passage))
        for stems in spellings
        for passage in snapshot.holding(stems, _MOST_MENTIONS, within)
    ):
        return False
    unknown = [stem for stem in name.stems if not snapshot.holding([stem], 1, within)]
    if not unknown:
        return name.is_exact
    return not all(snapshot.has_word_like(stem) for stem in unknown)


def _is_misspelt(name: Name, mentions: Mentions) -> bool:
    """Whether nearly this name stands in a passage that has another of the question's names."""
    typed = " ".join(name.stems)
    for passages in () if name.is_model else mentions.values():
        for passage in sorted(passages, key=lambda passage: passage.start)[:_MOST_COMPARED]:
            stems = words.stems(passage.text)
            runs = [" ".join(stems[at : at + len(name.stems)]) for at in range(len(stems))]
            if difflib.get_close_matches(typed, runs, 1, _ALIKE):
                return True
    return False


def _own_documents(name: Name, mentions: Sequence[Passage]) -> set[str]:
    """The documents that are about a name, or none if it is a subject that many speak of."""
    counts = collections.Counter(passage.document for passage in mentions)
    in_path = {document for document in counts if name.is_in(words.without_endings(document))}
    at_top = {passage.document for passage in mentions if passage.start < _TOP}
    if name.is_exact and not name.is_model:
        return set(counts) if not in_path else in_path | at_top
    if name.may_be_a_word and not any(name.is_company_in(one.text) for one in mentions):
        return set()
    own = in_path | at_top
    has_most = sum(counts[document] for document in own) >= _OWN_SHARE * len(mentions)
    is_subject = len(own) > _FEW and len(own) < len(counts)
    return own if in_path or (has_most and not is_subject) else set()


def _meant(snapshot: Snapshot, owners: dict[Name, set[str]]) -> set[str]:
    """The documents that are those of every name; failing that, of one and mention the others."""
    if common := set.intersection(*owners.values()):
        return common
    documents = set.union(*owners.values())
    for name in owners:
        if documents:
            documents &= {
                one.document for one in _mentions(snapshot, name, tuple(sorted(documents)))
            }
    return documents


def _as_typed(question: str, named: Sequence[Name]) -> tuple[str, ...]:
    return tuple(question[name.start : name.end] for name in named)
