"""Fits games and agents to `explain`."""
