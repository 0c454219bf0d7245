"""Which number format the encoder uses. Every private name of torch's that we need is here."""

import platform
from typing import Any

import torch
from thinc.api import get_torch_default_device

from ..errors import DialcorefError

PRECISIONS = ("auto", "float32", "bfloat16", "int8")


def check_precision(precision: str) -> str:
    if precision not in PRECISIONS:
        raise DialcorefError(f"Unknown precision {precision!r}. Choose from {PRECISIONS}.")
    return precision


def default_device() -> torch.device:
    """The device that spaCy was told to use."""
    device = get_torch_default_device()
    if device.type == "mps" and torch.__version__ < "2.10":
        raise DialcorefError(
            f"Apple's GPU needs torch 2.10 or later, for `embedding_bag`, and this is "
            f"{torch.__version__}. Upgrade torch, or use the CPU."
        )
    return device


def choose_type(precision: str, device: torch.device, *, quantisable: bool) -> torch.dtype:
    """The type of the encoder's matrix products in prediction."""
    possible = quantisable and device.type == "cpu"
    if precision == "int8" and not possible:
        raise DialcorefError(
            'Precision "int8" needs a BERT or RoBERTa encoder on a CPU. '
            'Use "auto", which picks one that works here.'
        )
    if precision != "auto":
        return getattr(torch, precision)
    if possible:
        return torch.int8
    if has_bfloat16(device):
        return torch.bfloat16
    return torch.float16 if device.type == "cuda" else torch.float32


def is_quantisable(transformer: Any) -> bool:
    config = transformer.config
    return (
        config.model_type in ("bert", "roberta", "xlm-roberta")
        and config.hidden_act == "gelu"
        and getattr(config, "position_embedding_type", None) in (None, "absolute")
        and not getattr(config, "is_decoder", False)
    )


def adds_pairs_in_16_bits() -> bool:
    """x86 without VNNI adds each two neighbouring 8-bit products in a sum that can overflow."""
    if platform.machine().lower() in ("arm64", "aarch64"):
        return False
    if hasattr(torch.cpu, "get_capabilities"):
        return not any(map(torch.cpu.get_capabilities().get, ("avx512_vnni", "avx_vnni")))
    return not getattr(torch.cpu, "_is_vnni_supported", bool)()


def trains_in_int8(device: torch.device) -> bool:
    """On x86, only AMX's bfloat16 beats int8 matmuls."""
    is_x86 = torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
    has_tiles = getattr(torch.cpu, "_is_amx_tile_supported", bool)()
    return device.type == "cpu" and is_x86 and not has_tiles


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware multiplies in bfloat16. Emulated, it is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
