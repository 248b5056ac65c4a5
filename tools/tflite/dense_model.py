"""A dense layer as a TFLite model: QUANTIZE, then FULLY_CONNECTED or a 1x1 CONV_2D, then DEQUANTIZE."""

from dataclasses import dataclass
from typing import Any

import flatbuffers
import numpy as np
from ai_edge_litert import interpreter as litert
from ai_edge_litert import schema_py_generated as schema
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True)
class Layer:
    input_scale: float
    input_zero_point: int
    output_scale: float
    output_zero_point: int
    weight_scales: NDArray[np.float32]
    weights: NDArray[np.int8]  # [outputs][inputs]
    biases: NDArray[np.int32]


@dataclass(frozen=True)
class Results:
    quantized_inputs: NDArray[np.int8]
    quantized_outputs: NDArray[np.int8]
    outputs: NDArray[np.float32]


def build(layer: Layer, kernel: str, rows: int) -> bytes:
    graph = schema.SubGraphT(tensors=[], operators=[])
    model = schema.ModelT(version=3, subgraphs=[graph], buffers=[schema.BufferT()], operatorCodes=[])

    def tensor(
        kind: str, shape: list[int], scale: ArrayLike = (), zero_point: int = 0, data: NDArray[Any] | None = None
    ) -> int:
        made = schema.TensorT(name=str(len(graph.tensors)), type=getattr(schema.TensorType, kind), shape=shape)
        if scales := np.ravel(scale).tolist():
            made.quantization = schema.QuantizationParametersT(scale=scales, zeroPoint=[zero_point] * len(scales))
        if data is not None:
            made.buffer = len(model.buffers)
            model.buffers.append(schema.BufferT(data=np.frombuffer(data.tobytes(), np.uint8)))
        graph.tensors.append(made)
        return len(graph.tensors) - 1

    def operator(name: str, inputs: list[int], output: int, **options: object) -> None:
        code = getattr(schema.BuiltinOperator, name)
        index = len(model.operatorCodes)
        model.operatorCodes.append(schema.OperatorCodeT(deprecatedBuiltinCode=code, builtinCode=code))
        graph.operators.append(schema.OperatorT(opcodeIndex=index, inputs=inputs, outputs=[output], **options))

    if kernel == "CONV_2D":
        pixel = [1, 1]
        options_type = schema.BuiltinOptions.Conv2DOptions
        options = schema.Conv2DOptionsT(strideW=1, strideH=1)
    else:
        pixel = []
        options_type = schema.BuiltinOptions.FullyConnectedOptions
        options = schema.FullyConnectedOptionsT()

    outputs, inputs = layer.weights.shape
    real_in = tensor("FLOAT32", [rows, *pixel, inputs])
    quantized_in = tensor("INT8", [rows, *pixel, inputs], layer.input_scale, layer.input_zero_point)
    weights = tensor("INT8", [outputs, *pixel, inputs], layer.weight_scales, data=layer.weights)
    biases = tensor("INT32", [outputs], layer.weight_scales * layer.input_scale, data=layer.biases)
    quantized_out = tensor("INT8", [rows, *pixel, outputs], layer.output_scale, layer.output_zero_point)
    real_out = tensor("FLOAT32", [rows, *pixel, outputs])

    operator("QUANTIZE", [real_in], quantized_in)
    operands = [quantized_in, weights, biases]
    operator(kernel, operands, quantized_out, builtinOptionsType=options_type, builtinOptions=options)
    operator("DEQUANTIZE", [quantized_out], real_out)
    graph.inputs = [real_in]
    graph.outputs = [quantized_in, quantized_out, real_out]

    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), file_identifier=b"TFL3")
    return bytes(builder.Output())


def run(layer: Layer, kernel: str, resolver: str, inputs: NDArray[np.float16]) -> Results:
    rows = len(inputs)
    interpreter = litert.Interpreter(
        model_content=build(layer, kernel, rows), experimental_op_resolver_type=litert.OpResolverType[resolver]
    )
    interpreter.allocate_tensors()
    (source,) = interpreter.get_input_details()
    interpreter.set_tensor(source["index"], inputs.astype(np.float32).reshape(source["shape"]))
    interpreter.invoke()
    return Results(*(interpreter.get_tensor(t["index"]).reshape(rows, -1) for t in interpreter.get_output_details()))
