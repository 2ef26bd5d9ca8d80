"""The inputs and the options of a call, and their conversion for the native module."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, Literal, SupportsBytes, TypedDict, Union

Input = Union[bytes, bytearray, memoryview, str, SupportsBytes]
"""LLVM's bitcode or text, or SPIR-V. The result of an earlier call will do."""

Modules = Union[Iterable[Input], Mapping[str, Input]]
"""Several inputs. The keys of a mapping are what messages call them."""


class VulkanHost(TypedDict, total=False):
    """What the host and the device provide to kernels that are compiled for Vulkan."""

    push_constant_bytes: int
    uniform_bytes: int
    arguments: Literal["automatic", "push-constants", "uniform", "uniform-each"]
    range_offset: Literal["zero", "specialized", "pushed", "regions"]
    printf_bytes: int
    private_constant_bytes: int
    has_int64: bool
    has_accurate_sqrt: bool
    has_fused_fma: bool
    float_modes: Iterable[
        tuple[Literal["round-to-nearest", "preserve-denormals", "flush-denormals"], int]
    ]
    """Each mode, with a width of 16, 32 or 64 bits that is to have it."""


class Options(TypedDict, total=False):
    """The keyword arguments of `compile` and its kin."""

    environment: Literal[
        "opencl1.2", "opencl2.0", "opencl3.0", "vulkan1.2", "vulkan1.3"
    ]
    """The release whose rules the module is held to. One of Vulkan chooses that target."""
    triple: str
    """Replaces the module's own. `nvptx64-nvidia-cuda` chooses PTX."""
    max_version: str
    """The highest version of SPIR-V, such as `1.4`."""
    extensions: Mapping[str, bool]
    """Whether each extension, or `all`, is allowed. A later entry overrides an earlier."""
    avoid_capabilities: Iterable[str]
    contraction: Literal["on", "off", "fast"]
    widest_scope: Literal["all-devices", "device"]
    argument_type_strings: bool
    allow_unknown_intrinsics: Iterable[str]
    """The prefixes of the unknown intrinsics that become imports."""
    vulkan_host: VulkanHost
    cpu: str
    """The GPU that PTX is for, such as `sm_80`."""
    features: str
    """As for llc's `-mattr`, such as `+ptx80`."""
    strip: bool
    debug_info: Literal["lines", "full"]
    debug_info_version: Literal[
        "ocl-100", "nonsemantic-shader-100", "nonsemantic-shader-200"
    ]
    llvm_version: int
    """The release of LLVM that IR is written for, from 15 to 23."""
    builtin_convention: Literal["CL1.2", "CL2.0", "SPV-IR", "SPV-IR-global"]
    spec_constants: Mapping[int, bytes | bool | SupportsBytes]
    """The value for each `SpecId` of a SPIR-V input, such as `struct.pack("i", 64)`,
    `ctypes.c_int32(64)` or `numpy.int32(64)`."""
    link: Modules
    """Modules that are joined whole with the input."""
    libraries: Modules
    """Modules from which the input gets the definitions that it needs."""
    input_name: str
    """What messages call the input."""
    threads: int
    """The most threads to use. The default is 1, and 0 means one for each processor."""
    timings: bool


def to_bytes(data: Any) -> bytes:
    if isinstance(data, str):
        return data.encode()
    # `bytes` alone would take a number for a length.
    return bytes(data if hasattr(data, "__bytes__") else memoryview(data))


def to_settings(options: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the options with plain bytes for each module and each constant."""
    settings = dict(options)
    for key in ("link", "libraries"):
        modules = settings.get(key)
        if isinstance(modules, (str, bytes)):
            raise TypeError(f"option `{key}`: it takes a list, not one module")
        if isinstance(modules, Mapping):
            settings[key] = [(name, to_bytes(it)) for name, it in modules.items()]
        elif modules is not None:
            settings[key] = [
                (f"{key}[{index}]", to_bytes(it)) for index, it in enumerate(modules)
            ]
    if (constants := settings.get("spec_constants")) is not None:
        settings["spec_constants"] = [
            (id, bytes([value]) if isinstance(value, bool) else to_bytes(value))
            for id, value in constants.items()
        ]
    return settings
