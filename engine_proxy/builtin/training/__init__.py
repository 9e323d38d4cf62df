"""Trains a policy and value network: from records or a teacher, and then by self-play."""
