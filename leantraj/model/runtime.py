"""Running an exported network."""

from typing import Any

from leantraj._util.telemetry import import_without_telemetry


def open_network(graph: bytes) -> Any:
    onnxruntime = import_without_telemetry("onnxruntime")
    onnxruntime.disable_telemetry_events()  # The Windows build ignores the environment variable.
    options = onnxruntime.SessionOptions()
    # Batches are small, and idle threads would busy-wait on cores that Lean needs.
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
