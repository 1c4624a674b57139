"""The multiple-choice reader."""
