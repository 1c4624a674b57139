"""Training that several devices or machines share."""
