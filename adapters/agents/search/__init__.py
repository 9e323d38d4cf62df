"""A tree search over any position and any evaluator."""
