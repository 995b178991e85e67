"""Pretrained sentence encoders: finding their files, and running them on ONNX Runtime or torch."""

ON_ONNX, ON_TORCH = f"{__name__}.on_onnx", f"{__name__}.on_torch"
