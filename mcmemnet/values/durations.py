"""Lengths of time, such as "three (3) years", normalised as "3 years"."""

import re

_DAYS = {"day": 1, "week": 7, "month": 30, "year": 360}
"""Commercial months and years, so that 12 months are a year, and 90 days are 3 months."""


def days(normalised: str) -> list[float]:
    """The days in each part of a normalised duration, for telling whether two are the same."""
    parts = re.findall(r"(\d+(?:\.\d+)?) (day|week|month|year)", normalised.lower())
    return [float(count) * _DAYS[unit] for count, unit in parts]
