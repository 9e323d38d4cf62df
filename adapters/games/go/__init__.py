"""Go: rules, positions, edits and records."""
