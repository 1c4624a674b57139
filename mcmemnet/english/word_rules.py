"""What a token is, and a word's crude stem. The graph and `reading` apply the same patterns.

They are written for RE2, in which \\d and \\b know only ASCII.
"""

from mcmemnet.core.question import MARKER
from mcmemnet.english.lexicon import IRREGULAR
from mcmemnet.english.sentence_rules import Flags, Tokens

SPACE = r"\p{Cc}\p{Z}"
_UNSPACED_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_RAISED_DIGITS = "¹²³⁰⁴-⁹"
TOKEN = "|".join(
    [
        rf"(?i:{MARKER.pattern}|@placeholder|\[mask\])|_{{3,}}",
        r"['’](?i:s|t|d|m|re|ve|ll)\b",
        r"\d+(?:[.,:]\d+)+",
        rf"[a-z]{{1,2}}[²³]|[{_RAISED_DIGITS}]+",  # "km²" is one token, but a footnote is its own.
        rf"(?:[^\P{{L}}{_UNSPACED_SCRIPTS}]|\p{{M}}|[^\P{{N}}{_RAISED_DIGITS}])+",
        rf"[^{SPACE}]",
    ]
)
NO_WORD = r"[^\pL\pN]+"
NAME_OR_WORD = (
    "a|i|an|the|us|it|who|may|will|can|so|no|in|on|at|as|is|am|or|be|do|he|she|me|we|you|one|and"
)
"""Short words that may also be names, as "US" and "May" are."""

PHRASE_REWRITES = (
    (r"(\pL)-[ \t]*[\r\n][\t\n\f\r ]*(\p{Ll})", r"\1\2"),
    (r"([^\t\n\f\r ]-)[ \t]*[\r\n][\t\n\f\r ]*", r"\1"),
    (rf"[{SPACE}]+", " "),
)
"""In this order, they put a token or a mention that a line's end has cut on one line."""

FIRST_FORMS = {form: forms.split()[0] for forms in IRREGULAR.split("|") for form in forms.split()}
_STEM_LETTERS = 6
STEM_REWRITES = [
    (r"^([a-z]{2,})(?:ies|ied)$", r"\1y"),
    (r"^([a-z]{2,}[^s])s$", r"\1"),
    (r"^([a-z]{3,}?)(?:ing|ed|ly|e)$", r"\1"),
    # Leaves three letters, or "Ann" would be "an" and "inn" would be "in".
    (r"^(..+)(?:(b)b|(d)d|(g)g|(l)l|(m)m|(n)n|(p)p|(t)t)$", r"\1\2\3\4\5\6\7\8\9"),
    (r"^(..+r)r$", r"\1"),
    (rf"^([a-z]{{{_STEM_LETTERS}}})[a-z]+$", r"\1"),
]
"""In this order, they make the stem of a lower-case word, or of its entry in `FIRST_FORMS`."""


def identifier_cuts(tokens: Tokens) -> tuple[Flags, Flags]:
    """Whether an identifier such as MAX_WAIT or --all-a goes on before each token, and after it."""
    word, dash = tokens.match(r"[\pL\pN].*"), tokens.match("-")
    attached = tokens.glued & tokens.at(-1, word)
    joint = tokens.match("_") & attached & tokens.at(1, word & tokens.glued)
    cut_before = tokens.at(-1, joint) | (dash & (attached | (tokens.glued & tokens.at(-1, dash))))
    return cut_before, tokens.at(1, joint)
