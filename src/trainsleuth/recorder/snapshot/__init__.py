"""Copies stretches of the run as they happened: lines, calls, operations and their values."""
