"""Networks that already are ONNX files."""
