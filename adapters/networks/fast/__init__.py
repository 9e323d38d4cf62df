"""Rewrites finished ONNX graphs, of any family, into equal ones that run faster."""
