"""The paper's layers: embedding, attention and answer scoring."""

from mcmemnet.layers.answer_scoring import CandidateScorer, SummedAttention
from mcmemnet.layers.attention import MemoryAttention
from mcmemnet.layers.window_embedding import WindowEmbedding

__all__ = ["CandidateScorer", "MemoryAttention", "SummedAttention", "WindowEmbedding"]
