"""The weights of the cues, which are the same for every column and folder.

`python -m benchmarks.sentence_weights` fits and prints them. They say how far a score can be
trusted, and hold no word of any document.
"""

CLAUSE = {
    "log_score": 3.11,
    "score": 2.08,
    "score_before": -3.21,
    "best_in_section": 2.86,
    "best_in_document": -0.76,
    "log_rank": -0.35,
    "log_sentences": -0.31,
    "definition": -1.73,
    "unfinished": -0.23,
    "log_taught": -0.1,
    "log_share": 0.78,
    "rivals": -0.6,
    "usual_best": -1.59,
    "constant": 3.11,
}
"""Whether a sentence belongs in a clause's cell."""

STATED = {
    "log_score": 2.17,
    "score": 1.03,
    "second_score": 1.72,
    "log_sentences": -0.41,
    "like_stated": 2.1,
    "share_odds": 0.15,
    "silent_best": -0.87,
    "log_taught": -0.2,
    "constant": 3.11,
}
"""Whether a document says anything about a choice."""
