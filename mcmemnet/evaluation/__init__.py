"""Accuracy, intervals, calibration and paired tests."""
