"""Memory networks that answer questions about a passage from few labelled examples."""
