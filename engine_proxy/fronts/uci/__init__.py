"""The proxy for UCI engines."""
