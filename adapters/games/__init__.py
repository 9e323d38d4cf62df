"""The rules, records and look of each game, behind one interface."""
