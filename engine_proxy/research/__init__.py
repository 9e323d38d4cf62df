"""What is built on an `Explainer`: pairs of edits, and the measures by which methods are compared."""
