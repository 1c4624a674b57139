"""Currencies, as amounts are written with them, and their ISO 4217 codes."""

_CODES = """USD EUR GBP JPY CNY RMB CHF CAD AUD NZD HKD SGD INR MYR RM SEK NOK DKK PLN CZK HUF ZAR
    BRL MXN KRW AED SAR ILS TRY RUB THB IDR PHP NGN KES"""
CODES = tuple(_CODES.split())

_DOLLARS = ("USD", "CAD", "AUD", "NZD", "HKD", "SGD", "MXN")
_MEANINGS = {
    "$ dollar dollars": _DOLLARS,
    "us$": ("USD",),
    "c$ ca$": ("CAD",),
    "a$ au$": ("AUD",),
    "nz$": ("NZD",),
    "hk$": ("HKD",),
    "s$": ("SGD",),
    "r$": ("BRL",),
    "€ euro euros": ("EUR",),
    "£ pound pounds sterling": ("GBP",),
    "¥": ("JPY", "CNY"),
    "yen": ("JPY",),
    "rmb": ("CNY",),
    "₹ rs rupee rupees": ("INR",),
    "rm": ("MYR",),
    "kr": ("SEK", "NOK", "DKK"),
    "₩": ("KRW",),
    "₽": ("RUB",),
    "₪": ("ILS",),
    "₺": ("TRY",),
}
_BY_SPELLING: dict[str, tuple[str, ...]] = {code.casefold(): (code,) for code in CODES} | {
    spelling: codes for spellings, codes in _MEANINGS.items() for spelling in spellings.split()
}


def codes_of(written: str) -> tuple[str, ...]:
    """The currencies that a sign, code or name may stand for, the commonest first."""
    words = written.casefold().replace(".", "").split()
    return _BY_SPELLING.get(words[-1], ()) if words else ()
