"""The proxy for chess engines."""
