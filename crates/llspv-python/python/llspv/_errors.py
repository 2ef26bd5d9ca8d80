"""Errors and warnings."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from . import _native


@dataclass(frozen=True)
class Diagnostic:
    """What is wrong, and where. A field is `None` if it is not known."""

    text: str
    """All the other fields, as the diagnostic prints."""
    message: str
    notes: list[str]
    """Further remarks, such as an option that would help."""
    file: str | None
    line: int | None
    """The position in IR text. Lines and columns count from 1, and offsets from 0."""
    column: int | None
    offset: int | None
    symbol: str | None
    """The function or the variable, such as `@saxpy`."""
    instruction: str | None
    source_line: str | None
    """The place in the source program, such as `saxpy.cl:3:9`."""

    def __str__(self) -> str:
        return self.text


class Error(Exception):
    """A module was not compiled. It has the fields of its `diagnostic` too."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic
        self.message = diagnostic.message
        self.notes = diagnostic.notes
        self.file = diagnostic.file
        self.line = diagnostic.line
        self.column = diagnostic.column
        self.offset = diagnostic.offset
        self.symbol = diagnostic.symbol
        self.instruction = diagnostic.instruction
        self.source_line = diagnostic.source_line


class InvalidInputError(Error):
    """The input is not well-formed LLVM IR or SPIR-V."""


class UnsupportedError(Error):
    """The input cannot be translated faithfully within the options."""


class LimitError(Error):
    """The input exceeds a size limit of llspv or of SPIR-V."""


class InternalError(Error):
    """llspv has a bug."""


class CompilerWarning(UserWarning):
    """The category of llspv's warnings. The one argument of each is a `Diagnostic`."""


_KINDS = {
    "invalid_input": InvalidInputError,
    "unsupported": UnsupportedError,
    "limit": LimitError,
    "internal": InternalError,
}


@contextmanager
def typed_errors() -> Iterator[None]:
    """Turns the native module's one exception into an `Error`."""
    try:
        yield
    except _native.Failure as failure:
        kind, fields = failure.args
        raise _KINDS[kind](Diagnostic(**fields)) from None


def warn(all_fields: list[dict[str, Any]]) -> list[Diagnostic]:
    """Issues each warning for the code that has called the package, and returns them."""
    diagnostics = [Diagnostic(**fields) for fields in all_fields]
    for diagnostic in diagnostics:
        warnings.warn(CompilerWarning(diagnostic), stacklevel=3)
    return diagnostics
