"""Passes lines between a client and its engine. It knows no protocol."""
