"""Checks on two runs side by side."""
