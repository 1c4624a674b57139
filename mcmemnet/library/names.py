"""Finds the names in a question: of companies, people, places and models."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mcmemnet.english import lexicon
from mcmemnet.search import words
from mcmemnet.values import numbers
from mcmemnet.values.names import LEGAL_FORMS, REGIONS

_WORD = re.compile(r"[^\W_]+(?:[-.&/][^\W_]+|['’](?!s\b(?!,? (?i:inc|ltd|llc)\b))[^\W_]+)*")
_ONESELF = re.compile(r"I(?:['’](?:m|d|ve|ll))?")
_MODEL = re.compile(r"(?i)(?!(?:fy|cy|q|h)-?\d+$)[a-z]{1,5}-?\d+[a-z]?(?:-\w+)?")
_NUMBER = re.compile(r"(?!(?:19|20)\d\d$)\d+")
_WITHIN_NAME = re.compile(r"['’]? | [&/] ")
_BEFORE_LEGAL_FORM = re.compile(r"\.?,? ")
_DETERMINER = re.compile(r"(?i)(?:\b(?:the|an?|our|my|your|their|its|his|her)|['’]s) \Z")
_SURE_FORMS = LEGAL_FORMS - {"company", "limited", "corporation", "incorporated", "spa", "kg", "co"}
"""These end a company's name even in lower case."""
_COMPANY = re.compile(rf"(?: [A-Z][\w.]*)+,? (?i:{'|'.join(sorted(_SURE_FORMS))})\b")
"""After a number, which is then a part of the name."""
_TYPED_COMPANY = re.compile(
    r"(?i)\b(?:between|and|with|of|for|from|by|does|did) (?!the )((?:[\w-]+ ){0,3}?[\w-]+),? "
    rf"(?:{'|'.join(sorted(_SURE_FORMS))})\b"
)
"""The words between a preposition and a legal form are a name, whatever their case."""
_ACTOR_OR_OWNER = re.compile(r"\b(?:does|did) (\w+) \w|(?<!the )\b(\w+)['’]s\b")
_AUXILIARY = re.compile(r"\b(?:do|does|did|will|would|can|could|may|must|shall|should)\b")
_BEFORE_NAME = re.compile(r"\b[Tt]he ([a-z]+) [A-Z][a-z]")
_AFTER_NOUN = re.compile(r"\bthe (\w+) (\w+)\W*$")
_HEADER = re.compile(r"(?<=\| )[A-Z][a-z]+(?=: )")
"""In a table's row. Its capital doesn't make it a name."""
_LEAST_PLACED = 4
"""A shorter word that no text has is as likely a slip or an abbreviation as a name."""
_ORDINARY = lexicon.COMMON_WORDS | lexicon.CALENDAR | lexicon.NATIONALITIES | lexicon.TITLES


class Name(NamedTuple):
    """`question[start:end]`.

    Attributes:
        stems: Those that a text must have to mention it. "Inc." and "Dr" aren't among them.
        is_exact: Whether it is surely a name, whose words must stand together: a company's with
            its legal form, or a model's number.
        may_be_a_word: Whether it may only be a word with a capital, for which a text has another.
    """

    text: str
    start: int
    end: int
    stems: tuple[str, ...]
    is_exact: bool
    may_be_a_word: bool

    @property
    def is_model(self) -> bool:
        return bool(_MODEL.fullmatch(self.text))

    def is_company_in(self, text: str) -> bool:
        """Whether a text writes it as the start of a company's name: "Starling Power Ltd"."""
        found = re.finditer(rf"\b{re.escape(self.text)}\b", text)
        return any(_COMPANY.match(text, one.end()) for one in found)

    def is_in(self, text: str) -> bool:
        """Whether a text has its words side by side."""
        return f" {' '.join(self.stems)} " in f" {' '.join(words.stems(text))} "


def says_nothing_by_case(question: str) -> bool:
    """Whether it is typed all in lower case, all in capitals, or with a capital for each word."""
    later = _WORD.findall(question)[1:]
    later = [word for word in later if word[0].isalpha() and not _ONESELF.fullmatch(word)]
    return all(word.islower() for word in later) or not any(word.islower() for word in later)


def recased(question: str, texts: Sequence[str]) -> str:
    """Gives capitals to just those words of a question that the texts write as names."""
    typed = [word.lower() for word in _WORD.findall(question)]
    written = [_WORD.findall(text) for text in texts]
    in_lower_case = {word for text in written for word in text if word.islower()}
    in_lower_case |= {header.lower() for text in texts for header in _HEADER.findall(text)}
    capitalised = {word.lower() for text in written for word in text if not word.islower()}
    pairs = {
        (first.lower(), second.lower())
        for text in written
        for first, second in zip(text, text[1:], strict=False)
        if not first.islower() and not second.islower()
    }
    # Words that a heading capitalises, and a sentence doesn't, are no name.
    pairs -= {pair for text in written for pair in itertools.pairwise(text)}
    named = capitalised - in_lower_case
    for pair in zip(typed, typed[1:], strict=False):
        if pair in pairs and lexicon.FUNCTION_WORDS.isdisjoint(pair):
            named.update(pair)

    for company in _TYPED_COMPANY.findall(question):
        backwards = reversed(company.lower().split())
        named.update(
            itertools.takewhile(lambda word: word not in lexicon.FUNCTION_WORDS, backwards)
        )

    named |= _placed_as_names(question.lower(), texts) - in_lower_case

    def cased(match: re.Match[str]) -> str:
        word = match[0].lower()
        is_name = word in named and word not in lexicon.FUNCTION_WORDS
        spelt = word.capitalize() if is_name else word
        return spelt if len(spelt) == len(match[0]) else match[0]

    return _WORD.sub(cased, question)


def _placed_as_names(question: str, texts: Sequence[str]) -> set[str]:
    """The words that stand where a name would: "does alder have", "alder's", "the ferry alder"."""
    placed = {"".join(groups) for groups in _ACTOR_OR_OWNER.findall(question)}
    if not _AUXILIARY.search(question):  # Or the word after the noun may be its verb.
        before_names = {noun for text in texts for noun in _BEFORE_NAME.findall(text)}
        placed |= {word for noun, word in _AFTER_NOUN.findall(question) if noun in before_names}
    placed = {word for word in placed - _ORDINARY if len(word) >= _LEAST_PLACED}
    return {word for word in placed if not lexicon.INFLECTED.fullmatch(word)}


def names_in(question: str) -> list[Name]:
    return [name for run in _runs(question) if (name := _name(question, run))]


def _runs(question: str) -> Iterator[list[re.Match[str]]]:
    """Yields the words of each run that has capitals, or that ends with a legal form."""
    run: list[re.Match[str]] = []
    tokens = list(_WORD.finditer(question))
    for number, word in enumerate(tokens):
        plain = _plain(word[0])
        gap = question[run[-1].end() : word.start()] if run else ""
        is_form = plain in _SURE_FORMS or (plain in LEGAL_FORMS and not word[0].islower())
        if run and is_form and _BEFORE_LEGAL_FORM.fullmatch(gap):
            run.append(word)
            continue
        opens = not number or question[: word.start()].rstrip().endswith(("?", "!", ":"))
        has_capital = word[0] != word[0].lower() and not (opens and word[0].istitle())
        is_owner = opens and question.startswith(("'s", "’s"), word.end())
        before_form = any(_plain(after[0]) in _SURE_FORMS for after in tokens[number + 1 :][:1])
        is_model = bool(_MODEL.fullmatch(word[0]))
        is_numbered = _NUMBER.fullmatch(word[0]) and _COMPANY.match(question, word.end())
        is_name = bool(is_numbered) or has_capital or is_owner or before_form or is_model
        is_name &= plain not in lexicon.FUNCTION_WORDS or bool(run)
        is_name &= not _ONESELF.fullmatch(word[0])
        follows_initial = bool(run) and gap == ". " and len(run[-1][0].rpartition(".")[2]) == 1
        runs_on = follows_initial or _WITHIN_NAME.fullmatch(gap)
        if run and not (is_name and not is_model and runs_on):
            yield run
            run = []
        if is_model:
            yield [word]
        elif is_name:
            run.append(word)
    if run:
        yield run


def _name(question: str, run: list[re.Match[str]]) -> Name | None:
    core = list(run)
    while len(core) > 1 and _plain(core[-1][0]) in LEGAL_FORMS:
        core.pop()
    is_exact = len(core) < len(run) or bool(_MODEL.fullmatch(run[0][0]))
    while len(core) > 1 and _plain(core[0][0]) in lexicon.TITLES:
        core.pop(0)
    start, end = run[0].start(), run[-1].end()
    text, plain = question[start:end], [_plain(word[0]) for word in core]
    stems = tuple(words.stems(question[core[0].start() : core[-1].end()]))
    is_period = any(word in lexicon.CALENDAR for word in plain) or re.search(r"\d", text)
    if not stems or (not is_exact and (len(text) < 2 or (is_period and len(core) == 1))):
        return None
    is_ordinary = all(word in _ORDINARY or lexicon.INFLECTED.fullmatch(word) for word in plain)
    is_currency = any(mention.unit for mention in numbers.find(f"{text} 1"))
    is_role = text.isupper() and len(core) == 1 and bool(_DETERMINER.search(question, 0, start))
    may_be_a_word = not is_exact and (is_ordinary or is_currency or is_role or text in REGIONS)
    return Name(text, start, end, stems, is_exact, may_be_a_word)


def _plain(word: str) -> str:
    return word.lower().replace(".", "")
