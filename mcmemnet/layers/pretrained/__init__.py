"""Pretrained encoders: their loader, their transformer and their tokenisers."""
