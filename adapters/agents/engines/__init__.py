"""Engines, evaluated by asking further processes of them."""
