"""The weights of the cues, which are the same for every column and folder.

`python -m benchmarks.sentence_weights` fits and prints them. They say how far a score can be
trusted, and hold no word of any document.
"""

CLAUSE = {
    "log_score": 4.18,
    "score": -1.74,
    "score_before": -2.93,
    "best_in_section": 4.27,
    "best_in_document": -2.4,
    "log_rank": -0.12,
    "log_sentences": 0.0,
    "title": -1.46,
    "definition": -2.0,
    "unfinished": -0.32,
    "log_taught": -0.16,
    "log_share": -0.23,
    "rivals": -2.74,
    "usual_best": -0.55,
    "constant": 5.44,
}
"""Whether a sentence belongs in a clause's cell."""

STATED = {
    "log_score": 2.32,
    "score": 3.24,
    "like_stated": 1.96,
    "second_score": 0.0,
    "log_sentences": 0.0,
    "share_odds": 0.25,
    "silent_best": -1.15,
    "log_taught": -0.53,
    "constant": 1.89,
}
"""Whether a document says anything about a choice."""
