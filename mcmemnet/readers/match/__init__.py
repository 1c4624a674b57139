"""The match reader."""
