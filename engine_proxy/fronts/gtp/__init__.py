"""The proxy for GTP engines."""
