"""Outcomes, intervals, calibration and paired tests."""
