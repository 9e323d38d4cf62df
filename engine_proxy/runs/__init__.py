"""Long runs: their log, their workers, and reviews."""
