"""The weights of the cues, which are the same for every column and folder.

`python -m benchmarks.sentence_weights` fits and prints them. They say how far a score can be
trusted, and hold no word of any document.
"""

CLAUSE = {
    "log_score": 3.21,
    "score": 1.93,
    "score_before": -3.31,
    "best_in_section": 2.96,
    "best_in_document": -1.0,
    "log_rank": -0.32,
    "log_sentences": -0.28,
    "definition": -1.75,
    "unfinished": -0.26,
    "log_taught": -0.04,
    "log_share": 1.09,
    "rivals": -1.3,
    "usual_best": -1.44,
    "constant": 3.82,
}
"""Whether a sentence belongs in a clause's cell."""

STATED = {
    "log_score": 2.07,
    "second_score": 3.11,
    "like_stated": 2.06,
    "below_weakest": 0.8,
    "names_option": 1.68,
    "silent_best": -0.94,
    "log_taught": -0.12,
    "usual_sentences": -1.03,
    "constant": 5.56,
}
"""Whether a document says anything about a choice."""
