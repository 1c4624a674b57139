"""The ways in which a list's numbers are spelt."""

_ROMAN = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l")),
    *((40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)
_UNITS = """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen
""".split()  # noqa: SIM905
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_ORDINAL_ENDINGS = {
    **{"one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth"},
    **{"nine": "ninth", "twelve": "twelfth", "ty": "tieth"},
}


def roman(number: int) -> str:
    if not 0 < number < 4_000:
        return str(number)
    text = ""
    for worth, letters in _ROMAN:
        times, number = divmod(number, worth)
        text += letters * times
    return text


def repeated_letter(number: int) -> str:
    """As Office counts: z, aa, bb."""
    if not 0 < number < 1_000:
        return str(number)
    return chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)


def letters(number: int) -> str:
    """As browsers count: z, aa, ab."""
    if number < 1:
        return str(number)
    earlier, last = divmod(number - 1, 26)
    return (letters(earlier) if earlier else "") + chr(ord("a") + last)


def ordinal(number: int) -> str:
    is_teen = 10 < number % 100 < 14
    return f"{number}{'th' if is_teen else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def in_words(number: int) -> str:
    if not 0 <= number < 100:
        return str(number)
    if number < len(_UNITS):
        return _UNITS[number]
    tens, units = divmod(number, 10)
    return _TENS[tens - 2] + (f"-{_UNITS[units]}" if units else "")


def ordinal_in_words(number: int) -> str:
    words = in_words(number)
    for ending, changed in _ORDINAL_ENDINGS.items():
        if words.endswith(ending):
            return words.removesuffix(ending) + changed
    return ordinal(number) if words.isdecimal() else f"{words}th"
