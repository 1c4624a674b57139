"""The stems by which passages are found."""

import functools
import re
import unicodedata
from collections.abc import Container, Set

from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

from mcmemnet.core.question import BLANKS
from mcmemnet.english.lexicon import FUNCTION_WORDS, IRREGULAR
from mcmemnet.english.synonyms import SYNONYMS
from mcmemnet.search.passages import Passage

ANALYZER = (
    TextAnalyzerBuilder(Tokenizer.simple())
    .filter(Filter.remove_long(60))
    .filter(Filter.lowercase())
    .filter(Filter.ascii_fold())
    .filter(Filter.stemmer("english"))
    .build()
)
_MORE_FORMS = (
    "choose chose chosen|draw drew drawn|drive drove driven|eat ate eaten|grow grew grown"
    "|break broke broken|keep kept|sleep slept|teach taught|throw threw thrown|wear wore worn"
    "|hide hid hidden|show shown|sing sang sung|fly flew flown|forbid forbade forbidden"
    "|foot feet|tooth teeth|mouse mice|license licence|color colour|center centre"
    "|behavior behaviour|organize organise|optimize optimise|authorize authorise|allergy allergic"
)
_GROUPS = [
    tuple(dict.fromkeys(ANALYZER.analyze(group)))
    for group in f"{IRREGULAR}|{_MORE_FORMS}".split("|")
]
_FORMS = {group[0]: group for group in _GROUPS}
_FIRST_FORM = {stem: group[0] for group in _GROUPS for stem in group}
_MOST_ASKED = 32
_WORD = re.compile(r"[^\W_]+")
_SUFFIXES = re.compile(r"(?:\.[A-Za-z][A-Za-z0-9]{1,3})+(?=/|$)")
_EMPTY = frozenset(word for entry in FUNCTION_WORDS for word in entry.split("'")) - {"won"} | {"s"}


def plain(text: str) -> str:
    """Composes accents and undoes ligatures. Half a character, as in some names, becomes "?"."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFKC", text).replace("\xad", "").encode(errors="replace").decode()


def stems(text: str) -> list[str]:
    """One for each word. "wrote" and "written" get that of "write"."""
    found = ANALYZER.analyze(plain(text))
    return list(map(_FIRST_FORM.get, found, found))


def forms(stem: str) -> tuple[str, ...]:
    """What the engine has for one of `stems`, as it knows only regular endings."""
    return _FORMS.get(stem, (stem,))


@functools.cache
def _synonyms() -> dict[str, dict[str, str]]:
    groups = [{stems(word)[0]: word for word in group.split()} for group in SYNONYMS]
    return {
        stem: {s: w for s, w in group.items() if s != stem} for group in groups for stem in group
    }


def synonyms(stem: str) -> dict[str, str]:
    """The words of like meaning, by their stems."""
    return _synonyms().get(stem, {})


def synonym_among(stem: str, held: Container[str]) -> str:
    """The stem of the first word of like meaning that is `held`, or ""."""
    return next((other for other in synonyms(stem) if other in held), "")


def in_words_of(text: str, question: str) -> str:
    """Returns the question with the text's synonyms for those of its words that the text lacks."""
    held = set(stems(text))

    def as_written(word: re.Match[str]) -> str:
        stem = "".join(stems(word[0]))
        other = "" if stem in held else synonym_among(stem, held)
        return synonyms(stem)[other] if other else word[0]

    return _WORD.sub(as_written, question)


def asked_stems(question: str) -> list[str]:
    """Returns the distinct stems that say what a question is about; failing those, any."""
    words = _WORD.findall(plain(BLANKS.sub(" ", question)))
    telling = [word for word in words if word.lower() not in _EMPTY or _is_acronym(word, question)]
    return list(dict.fromkeys(stems(" ".join(telling or words))))[-_MOST_ASKED:]


def title_of(passage: Passage) -> str:
    """What a passage is about without having to say so: its file's name and its headings."""
    return "\n".join([without_endings(passage.document), *passage.headings])


def with_title(passage: Passage) -> str:
    return f"{title_of(passage)}\n{passage.text}"


def without_endings(document: str) -> str:
    return _SUFFIXES.sub("", document)


def with_stems(question: str, wanted: Set[str]) -> str:
    """The words of a question that have one of these stems."""
    words = _WORD.findall(plain(question))
    return " ".join(dict.fromkeys(word for word in words if wanted & set(stems(word))))


def _is_acronym(word: str, question: str) -> bool:
    """WHO, US and IT are names, unless the whole question is in capitals."""
    return len(word) > 1 and word.isupper() and not question.isupper()
