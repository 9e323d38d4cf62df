"""Reviews and matches, which can be stopped and carried on."""
