"""Reruns the paper's tables and figure, and tests its claims."""
