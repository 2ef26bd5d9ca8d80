"""The description of a module. Its parts have the keys of the command's JSON."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, TypedDict

from ._errors import Diagnostic


class Requirement(TypedDict):
    """Something that a driver must support, and the first thing that needs it."""

    name: str
    cause: str | None
    function: str | None
    instruction: str | None
    source_line: str | None


class _Argument(TypedDict):
    name: str | None
    type: str
    address_space: str | None
    access: str | None


class Argument(_Argument, total=False):
    """An argument of a kernel. PTX gives it a `size`, and Vulkan a `place`."""

    size: int
    place: dict[str, Any]


class _Kernel(TypedDict):
    name: str
    arguments: list[Argument]
    work_group_size: list[int] | None
    work_group_size_hint: list[int] | None
    sub_group_size: int | None


class Kernel(_Kernel, total=False):
    """An entry point: a kernel or a compute shader."""

    max_work_group_size: int
    host_values: list[dict[str, Any]]


class Binding(TypedDict):
    """A descriptor, or an array of them, that a shader uses."""

    set: int
    binding: int
    kind: str
    count: int | None
    is_writable: bool
    name: str | None


@dataclass(frozen=True)
class Report:
    """A module's entry points, and what it needs from a driver. `str` gives its text."""

    text: str = field(repr=False)
    warnings: list[Diagnostic]
    version: Requirement
    capabilities: list[Requirement]
    extensions: list[Requirement]
    features: list[Requirement]
    needs_scalar_block_layout: bool
    kernels: list[Kernel]
    bindings: list[Binding]
    push_constants: list[dict[str, Any]]
    specialization_constants: list[dict[str, Any]]
    imports: list[str]
    gpu: str | None = None
    launch_variables: list[str] = field(default_factory=list)
    host_values: list[dict[str, Any]] = field(default_factory=list)
    printf_formats: list[dict[str, Any]] = field(default_factory=list)

    def __str__(self) -> str:
        return self.text
