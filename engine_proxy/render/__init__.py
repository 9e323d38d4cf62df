"""Ways to show an `Explanation`."""
