"""Write a peer's network for ONNX Runtime, with every fusion that it has for encoders."""

from pathlib import Path
from typing import Any

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model
from torch import nn

from torch_peer import Pretrained


class FusedAttention(torch.autograd.Function):
    """Stands for ONNX Runtime's attention kernel. Its optimiser does not recognise the attention that transformers exports."""

    @staticmethod
    def forward(_: Any, query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, mask: torch.Tensor, heads: int) -> torch.Tensor:
        return query + key + value  # tracing needs only the shape

    @staticmethod
    def symbolic(g: Any, query: Any, key: Any, value: Any, mask: Any, heads: int) -> Any:
        no_bias = g.op("prim::Constant").setType(torch.OptionalType.ofTensor())
        return g.op("com.microsoft::MultiHeadAttention", query, key, value, no_bias, mask, num_heads_i=heads).setType(query.type())


class Encoder(nn.Module):
    """A pretrained classifier whose attention is exported as that kernel."""

    def __init__(self, pretrained: Pretrained) -> None:
        from transformers import AttentionInterface

        super().__init__()
        self.net = pretrained.net
        AttentionInterface.register("fused", self.attend)
        self.net.set_attn_implementation("fused")

    def attend(self, _: nn.Module, query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, *__: Any, **___: Any) -> tuple[torch.Tensor, None]:
        heads, width = self.net.config.num_attention_heads, self.net.config.hidden_size
        joined = (x.transpose(1, 2).reshape(x.shape[0], -1, width) for x in (query, key, value))
        return FusedAttention.apply(*joined, self.mask, heads), None

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        self.mask = mask.int()
        return self.net(input_ids=ids).logits


def export(net: nn.Module, path: Path) -> None:
    """Write a network in float32."""
    ids = torch.arange(5, 21).reshape(2, 8)
    axes = {"ids": {0: "texts", 1: "tokens"}, "mask": {0: "texts", 1: "tokens"}, "logits": {0: "texts"}}
    traced = Encoder(net).eval() if isinstance(net, Pretrained) else net
    torch.onnx.export(traced, (ids, ids < 19), path, input_names=["ids", "mask"], output_names=["logits"], dynamic_axes=axes, dynamo=False)
    if isinstance(net, Pretrained):
        optimize_model(str(path), "bert", opt_level=0).save_model_to_file(str(path))


def quantize(source: Path, path: Path) -> None:
    """Write an exported network with int8 products, as ONNX Runtime's guide for transformers does."""
    options = {"DefaultTensorType": onnx.TensorProto.FLOAT}
    quantize_dynamic(onnx.load(source), path, op_types_to_quantize=["MatMul"], per_channel=True, weight_type=QuantType.QInt8, extra_options=options)
