"""Faster ways to the same numbers, for finished ONNX graphs of any family."""
