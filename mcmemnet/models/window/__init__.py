"""What the paper's two networks share."""
