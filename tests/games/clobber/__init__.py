"""Clobber on 10x10: a stone moves onto an enemy stone beside it, and whoever cannot move has lost."""
