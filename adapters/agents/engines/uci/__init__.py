"""Engines that speak UCI, whatever the game."""
