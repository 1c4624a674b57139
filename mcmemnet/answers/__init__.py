"""What a reader says to a question, whichever wing it runs in."""
