"""Explains why a Go or chess engine chose its move."""
