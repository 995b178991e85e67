"""Pretrained sentence encoders: finding their files, and running them on ONNX Runtime or torch."""

# These are imported by name, so that only the jobs that run them have them in their fingerprint.
ON_ONNX, ON_TORCH, TUNER = f"{__name__}.on_onnx", f"{__name__}.on_torch", f"{__name__}.tuner"
