"""The figures that Yadav, Vig and Shroff (2017) print, under our names for their rows."""

SIZES = {11_000: "CNN-11K", 22_000: "CNN-22K", 55_000: "CNN-55K"}
SOURCE = "Dailymail-55K"

# Train, validation, test, vocabulary, words that the source lacks.
TABLE_1: dict[str, tuple[int | None, ...]] = {
    "MC160": (280, 120, 200, 2856, None),
    "MC500": (1400, 200, 400, 4279, None),
    "CNN-11K": (11_000, 3924, 3198, 26_550, 1981),
    "CNN-22K": (22_000, 3924, 3198, 31_932, 2734),
    "CNN-55K": (55_000, 3924, 3198, 40_833, 6468),
    SOURCE: (55_000, 2500, 2000, 42_311, None),
}

# Train, validation and test, for each of the SIZES.
_TABLE_2 = {
    "SW": (21.33, 20.35, 21.48, 21.80, 20.61, 20.76, 21.54, 19.87, 20.66),
    "SW+D": (25.45, 25.40, 25.90, 25.61, 25.25, 26.47, 25.85, 25.74, 26.94),
    "SW+W2V": (43.90, 43.01, 42.60, 45.70, 44.10, 42.23, 45.06, 44.50, 43.50),
    "MemNN": (98.98, 45.96, 46.08, 98.07, 49.28, 51.42, 97.31, 54.98, 56.69),
    "MemNN+CIT": (96.44, 47.17, 49.04, 98.36, 52.43, 52.73, 91.14, 57.26, 57.68),
    "SW+Source": (30.19, 31.21, 30.60, 31.70, 30.87, 32.01, 31.56, 33.07, 31.08),
    "MemNN+W2V": (86.57, 43.78, 45.99, 94.1, 49.98, 51.06, 95.2, 51.47, 53.66),
    "MemNN+SrcOnly": (25.12, 26.78, 27.08, 25.43, 26.78, 27.08, 24.79, 26.78, 27.08),
    "MemNN+Pre-train": (92.82, 52.87, 52.06, 95.12, 53.59, 55.35, 96.33, 56.64, 59.19),
    "MemNN+Jo-train": (65.78, 53.85, 55.06, 64.85, 55.94, 55.69, 77.32, 57.76, 57.99),
    "MemNN+CIT+Jo-train": (77.74, 55.93, 55.74, 78.96, 55.98, 56.85, 71.89, 56.83, 59.07),
    "MemNN+W+Jo-train": (71.72, 54.30, 55.70, 79.64, 55.91, 56.73, 71.15, 57.62, 58.34),
    "MemNN+W+CIT+Jo-train": (80.14, 56.91, 57.02, 79.04, 57.90, 57.71, 76.91, 58.14, 59.88),
}

# How the name of each of Chen et al.'s categories may start, and its number of questions.
_CATEGORIES = {
    ("exact",): 13,
    ("para",): 41,
    ("part",): 19,
    ("multi",): 2,
    ("coref", "co-ref"): 8,
    ("ambi", "hard"): 17,
}
# Right answers in each category, on CNN-11K.
_TABLE_3 = {
    "SW": (3, 12, 2, 0, 0, 2),
    "SW+D": (6, 14, 2, 0, 0, 3),
    "SW+W2V": (10, 20, 5, 0, 0, 7),
    "MemNN": (8, 20, 12, 1, 0, 2),
    "MemNN+CIT": (10, 19, 12, 1, 3, 2),
    "SW+Source": (6, 19, 5, 0, 0, 2),
    "MemNN+W2V": (6, 27, 5, 0, 0, 7),
    "MemNN+SrcOnly": (6, 12, 2, 0, 0, 2),
    "MemNN+Pre-train": (11, 25, 12, 0, 0, 1),
    "MemNN+Jo-train": (8, 29, 10, 2, 0, 5),
    "MemNN+CIT+Jo-train": (10, 27, 10, 0, 3, 5),
    "MemNN+W+Jo-train": (11, 29, 10, 2, 0, 5),
    "MemNN+W+CIT+Jo-train": (11, 27, 10, 2, 3, 5),
}

# One, multiple and all, for MC160 and then MC500.
_TABLE_4 = {
    "SW": (66.07, 53.12, 59.16, 54.77, 53.04, 53.83),
    "SW+D": (75.89, 60.15, 67.50, 63.23, 57.01, 59.83),
    "SW+D+W2V": (79.46, 59.37, 68.75, 65.07, 58.84, 61.67),
    "SW+D+CNN-11K": (79.78, 59.37, 67.67, 64.33, 57.92, 60.83),
    "SW+D+CNN-22K": (76.78, 60.93, 68.33, 64.70, 59.45, 61.83),
    "SW+D+CNN-55K": (78.57, 59.37, 68.33, 65.07, 59.75, 62.16),
    "SW+D+CNN-11K+W2V": (77.67, 59.41, 68.69, 65.07, 61.28, 63.00),
    "SW+D+CNN-22K+W2V": (78.57, 60.16, 69.51, 66.91, 60.00, 63.13),
    "SW+D+CNN-55K+W2V": (79.78, 60.93, 70.51, 66.91, 60.67, 63.50),
}


def nearest_size(questions: int) -> str:
    return SIZES[min(SIZES, key=lambda size: abs(size - questions))]


def transfer_row(data: str, with_word2vec: bool) -> str:
    """Names the row of Table 4 whose vectors were trained on `data`, one of the SIZES."""
    return f"SW+D+{data}+W2V" if with_word2vec else f"SW+D+{data}"


def accuracies(row: str, data: str) -> tuple[float | None, ...]:
    """Returns a row's three figures in Table 2 or 4. The last is on the whole test split."""
    for table, columns in ((_TABLE_2, list(SIZES.values())), (_TABLE_4, ["MC160", "MC500"])):
        if row in table and data in columns:
            return table[row][3 * columns.index(data) :][:3]
    return (None,) * 3


def category_accuracy(row: str, category: str) -> float | None:
    for at, (starts, questions) in enumerate(_CATEGORIES.items()):
        if row in _TABLE_3 and category.lower().startswith(starts):
            return 100 * _TABLE_3[row][at] / questions
    return None
