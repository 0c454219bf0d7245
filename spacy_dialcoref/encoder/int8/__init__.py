"""Quantisation to int8, and ONNX Runtime."""
