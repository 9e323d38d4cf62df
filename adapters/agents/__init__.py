"""All that makes an evaluator or a player."""
