"""Plays games between two players, judges them, and writes them down."""
