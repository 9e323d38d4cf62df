"""Neural networks, evaluated through ONNX Runtime."""
