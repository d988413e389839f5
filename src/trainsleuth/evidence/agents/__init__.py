"""Reads an agent's updates: value targets, policy terms and the steps behind their rows."""
