"""Keras layers for embedding, attention, answer scoring and matching."""

from mcmemnet.layers.answer_scoring import CandidateScorer, SummedAttention
from mcmemnet.layers.attention import MemoryAttention
from mcmemnet.layers.window_embedding import WindowEmbedding

__all__ = ["CandidateScorer", "MemoryAttention", "SummedAttention", "WindowEmbedding"]
