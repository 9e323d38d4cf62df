"""Networks of Leela Zero, and the planes of AlphaGo Zero, which it follows."""
