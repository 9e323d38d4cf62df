"""Networks of Leela Chess Zero, Maia among them."""
