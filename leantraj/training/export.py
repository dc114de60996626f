"""From a torch network to an ONNX file."""

import logging
import warnings
from typing import Any

import torch
from torch import nn


def export_onnx(
    network: nn.Module, inputs: dict[str, Any], names: list[str], shapes: dict[str, Any]
) -> bytes:
    """The graph of `network` on `inputs`, with flattened input `names` and dynamic `shapes`."""
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            network.eval(),
            kwargs=inputs,
            input_names=names,
            dynamic_shapes=shapes,
            opset_version=18,
            dynamo=True,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    # The metadata holds stack traces, with the paths of the machine that trained the model.
    graph = model.graph
    parts: list[Any] = [model, graph, *graph.node, *graph.input, *graph.output, *graph.value_info]
    for part in [*parts, *graph.initializer]:
        part.ClearField("metadata_props")
    model.ir_version = 8
    return model.SerializeToString()
