"""A compiler from LLVM IR to SPIR-V and PTX, and from SPIR-V back, with no LLVM inside it.

    spirv = bytes(llspv.compile(ir))
    for_vulkan = bytes(llspv.compile(ir, environment="vulkan1.3"))
    ptx = llspv.compile(ir, triple="nvptx64-nvidia-cuda").ptx

Each function releases the GIL while it works. `Options` lists the keyword arguments.
"""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from . import _native
from ._errors import (
    CompilerWarning,
    Diagnostic,
    Error,
    InternalError,
    InvalidInputError,
    LimitError,
    UnsupportedError,
    typed_errors,
    warn,
)
from ._options import Input, Options, VulkanHost, to_bytes, to_settings
from ._report import Argument, Binding, Kernel, Report, Requirement

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = [
    "Argument",
    "Binding",
    "CompilerWarning",
    "Diagnostic",
    "Error",
    "Input",
    "InternalError",
    "InvalidInputError",
    "Kernel",
    "LimitError",
    "LlvmOutput",
    "Options",
    "Output",
    "Report",
    "Requirement",
    "SpecConstant",
    "UnsupportedError",
    "VulkanHost",
    "compile",
    "disassemble",
    "is_spirv",
    "print_ir",
    "report",
    "reverse",
    "spec_constants",
    "write_ir",
]
__version__: str = _native.VERSION


@dataclass(frozen=True)
class Output:
    """A module of SPIR-V or PTX. `bytes` gives it as a file holds it."""

    _bytes: bytes = field(repr=False)
    version: str | None
    """The version of SPIR-V, such as `1.4`, or `None` for PTX."""
    warnings: list[Diagnostic]
    timings: list[tuple[str, float]]
    """Each stage and its seconds, if the option `timings` is set."""

    def __bytes__(self) -> bytes:
        return self._bytes

    @property
    def ptx(self) -> str | None:
        """The text of a module of PTX, or `None` for SPIR-V."""
        return self._bytes.decode() if self.version is None else None

    @property
    def assembly(self) -> str:
        """The module as text that `spirv-as` or `ptxas` assembles."""
        return self.ptx or disassemble(self)


@dataclass(frozen=True)
class LlvmOutput:
    """A module of LLVM IR. `bytes` gives its bitcode or its text."""

    _bytes: bytes = field(repr=False)
    version: int
    """The release of LLVM that it was written for."""
    warnings: list[Diagnostic]
    timings: list[tuple[str, float]]

    def __bytes__(self) -> bytes:
        return self._bytes


@dataclass(frozen=True)
class SpecConstant:
    """A specialization constant. A `bool` has 1 bit, and `default` has a float's bits."""

    id: int
    bits: int
    is_float: bool
    default: int


def compile(ir: Input, /, **options: Unpack[Options]) -> Output:
    """Compiles a module to SPIR-V or PTX, or raises an `Error` that says why it cannot."""
    with typed_errors():
        data, version, warnings, timings = _native.compile(
            to_bytes(ir), to_settings(options)
        )
    return Output(data, version, warn(warnings), timings)


def reverse(
    spirv: Input, /, *, text: bool = False, **options: Unpack[Options]
) -> LlvmOutput:
    """Translates a kernel module of SPIR-V to LLVM's bitcode, or to its `text`."""
    with typed_errors():
        data, version, warnings, timings = _native.write_ir(
            to_bytes(spirv), to_settings(options), text, from_spirv=True
        )
    return LlvmOutput(data, int(version or 0), warn(warnings), timings)


def write_ir(
    ir: Input, /, *, text: bool = False, **options: Unpack[Options]
) -> LlvmOutput:
    """Does what `reverse` does for any input, and so converts IR between releases."""
    with typed_errors():
        data, version, warnings, timings = _native.write_ir(
            to_bytes(ir), to_settings(options), text, from_spirv=False
        )
    return LlvmOutput(data, int(version or 0), warn(warnings), timings)


def report(ir: Input, /, **options: Unpack[Options]) -> Report:
    """Compiles a module and describes the result.

    SPIR-V is described as it is, unless an option could change it.
    """
    with typed_errors():
        text, fields, warnings = _native.report(to_bytes(ir), to_settings(options))
    return Report(text, warn(warnings), **json.loads(fields))


def print_ir(
    ir: Input,
    /,
    *,
    stage: Literal["read", "legalized"] = "read",
    **options: Unpack[Options],
) -> str:
    """Returns the IR as text, as it was read or after the last pass."""
    with typed_errors():
        return _native.print_ir(to_bytes(ir), to_settings(options), stage)


def disassemble(spirv: Input, /) -> str:
    """Returns the assembly of a module of SPIR-V, which need not be valid."""
    with typed_errors():
        return _native.disassemble(to_bytes(spirv))


def spec_constants(spirv: Input, /) -> list[SpecConstant]:
    """Lists the constants of a module of SPIR-V that the option of this name can set."""
    with typed_errors():
        return [SpecConstant(*it) for it in _native.spec_constants(to_bytes(spirv))]


def is_spirv(data: Input, /) -> bool:
    """Returns whether the input starts with SPIR-V's magic number."""
    return _native.is_spirv(to_bytes(data))
