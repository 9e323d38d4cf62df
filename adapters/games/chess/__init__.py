"""Chess: positions, edits and records."""
