"""Objectives, curriculum, transfer, optimisers, the loop and the run folder."""
