"""Reads a file of IR and the arrays beside it."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import click

from mlir_harness.checking.npz import load_arrays
from mlir_harness.groups import in_groups
from mlir_harness.judging.batches import BATCH
from mlir_harness.limits import LARGEST_FILE
from mlir_harness.subjects.subject import Options
from mlir_reference.dtypes import Array
from mlir_reference.errors import InvalidInput

STANDARD_INPUT = "-"
_USUAL_FILE = 1 << 16
_BYTES_IN_A_SHARE = 1 << 18
_BYTECODE = b"ML\xefR"
_SPLIT = re.compile(r"^[ \t]*// -----(?:[ \t]*|// IR Dump .*)$", re.MULTILINE)
# mlir-opt 16 would run this pipeline in place of ours.
_REPRODUCER = re.compile(
    r',?\s*external_resources:\s*\{\s*mlir_reproducer:\s*\{(?:"(?:[^"\\]|\\.)*"|[^"}])*\}\s*\}'
)


@dataclass(frozen=True)
class Request:
    """How files are to be checked."""

    options: Options
    inputs: Path | None = None
    expected: Path | None = None
    function: str | None = None
    seed: int = 0


@dataclass(frozen=True)
class Chunk:
    text: str | bytes
    first_line: int = 1


@dataclass(frozen=True, eq=False)
class File:
    name: str
    whole: Chunk
    inputs: list[Array] | None
    expected: list[Array] | None

    @classmethod
    def read(cls, name: str, request: Request) -> "File":
        """Raises `InvalidInput`."""
        whole = Chunk(_contents(name))
        paths = (
            request.inputs or _beside(name, "inputs"),
            request.expected or _beside(name, "expected"),
        )
        inputs, expected = (load_arrays(path) if path else None for path in paths)
        return cls(name, whole, inputs, expected)

    @property
    def chunks(self) -> list[Chunk]:
        """The parts between `// -----` lines."""
        if isinstance(self.whole.text, bytes):
            return [self.whole]
        chunks, line = [], 1
        for text in _SPLIT.split(self.whole.text):
            chunks.append(Chunk(text, line))
            line += text.count("\n")
        return chunks


def shares_of(names: Sequence[str]) -> list[list[str]]:
    """Runs of files that are each worth handing to another process, which has no standard input."""
    if STANDARD_INPUT in names:
        return [list(names)]
    return list(in_groups(names, BATCH, _size, _BYTES_IN_A_SHARE))


def _size(name: str) -> int:
    return os.path.getsize(name) if os.path.isfile(name) else 0  # noqa: PTH113, PTH202


def _beside(name: str, role: str) -> Path | None:
    path = f"{os.path.splitext(name)[0]}.{role}.npz"  # noqa: PTH122 - pathlib is slow.
    return Path(path) if name != STANDARD_INPUT and os.access(path, os.F_OK) else None


def _contents(name: str) -> str | bytes:
    try:
        with click.open_file(name, "rb") as file:
            # Asked for a byte past the limit at once, Python would allocate all of that.
            data: bytes = file.read(_USUAL_FILE)
            data += file.read(LARGEST_FILE) if len(data) == _USUAL_FILE else b""
        if len(data) > LARGEST_FILE:
            raise InvalidInput(f"it is past the limit of {LARGEST_FILE >> 20} MiB for a file")
        if data.startswith(_BYTECODE):
            return data
        text = data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except OSError as error:
        raise InvalidInput(f"cannot read it: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InvalidInput(f"line {line} is not UTF-8 text; save the file as UTF-8") from None
    return _REPRODUCER.sub("", text) if "mlir_reproducer" in text else text
