"""The two kinds of vocabulary, and the rules that both forms of their tokenisers follow."""

import unicodedata
from typing import NamedTuple

WORD_SPECIAL = ("[UNK]", "[CLS]", "[SEP]", "[MASK]")
BYTE_SPECIAL = ("<unk>", "<s>", "</s>", "<mask>")
"""The pieces for an unknown word, the start of a text, its end, and a blank."""

LONGEST_WORD = 100
"""To BERT, a word of more characters is unknown."""
SPACE = r"[\t-\r\x85\pZ]"
DROPPED = r"[^\P{Cc}\t\n\r]|[\p{Cf}\p{Co}" + "\ufffd]"
_PUNCTUATION = r"!-/:-@\[-`{-~\pP"
_CHINESE = (
    "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0002a6df"
    "\U0002a700-\U0002ceaf\U0002f800-\U0002fa1f"
)


class WordVocabulary(NamedTuple):
    """That of BERT and DistilBERT. `pieces` are in the order of their ids."""

    pieces: list[str]
    lower_case: bool
    strip_accents: bool
    split_chinese: bool


class ByteVocabulary(NamedTuple):
    """That of RoBERTa: each piece's id, and the pairs to merge in their order."""

    ids: dict[str, int]
    merges: list[tuple[str, str]]
    prefix_space: bool


def stands_alone(split_chinese: bool) -> str:
    """Returns a pattern for the characters that are each a word to BERT."""
    return f"[{_PUNCTUATION}{_CHINESE if split_chinese else ''}]"


def plain_spelling(character: str, lower_case: bool, strip_accents: bool) -> str:
    """Returns what BERT reads for a character, which may be nothing or several."""
    if strip_accents:
        parts = unicodedata.normalize("NFD", character)
        character = "".join(part for part in parts if unicodedata.category(part) != "Mn")
    return character.lower() if lower_case else character


def byte_letters() -> list[str]:
    """Returns the visible character that stands for each byte in a vocabulary."""
    visible = {*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)}
    spare = iter(range(0x100, 0x200))
    return [chr(value if value in visible else next(spare)) for value in range(256)]
