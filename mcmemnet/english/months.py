"""The names of the months, in lower case. The calendar module's follow the user's locale."""

MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
SHORT_MONTHS = (*(name[:3] for name in MONTHS), "sept")
MONTH = "|".join(dict.fromkeys((*MONTHS, *reversed(SHORT_MONTHS))))
"""A pattern for any of them, in which a longer name is tried before a shorter one."""
