"""The proxy for Go engines."""
