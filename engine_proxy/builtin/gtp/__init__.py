"""The built-in agent over GTP."""
