"""Arrays in .npz files: `arr_0`, `arr_1` and so on."""

import io
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mlir_harness.limits import MOST_ELEMENTS
from mlir_harness.program.types import ValueType
from mlir_harness.subjects.arrays import stored_as
from mlir_reference.dtypes import Array
from mlir_reference.errors import InvalidInput

_LARGEST_MEMBER = 8 * MOST_ELEMENTS + 4096


def load_arrays(path: Path) -> list[Array]:
    try:
        with zipfile.ZipFile(path) as archive:
            names = [f"arr_{index}.npy" for index in range(len(archive.namelist()))]
            if set(names) != set(archive.namelist()):
                held = ", ".join(name.removesuffix(".npy") for name in archive.namelist())
                raise InvalidInput(
                    f"it holds {held}, not arr_0, arr_1, ...; use numpy.savez(path, *arrays)"
                )
            return [_member(archive, name) for name in names]
    except OSError as error:
        raise InvalidInput(f"cannot read {path}: {error.strerror or error}") from None
    except zipfile.BadZipFile as error:
        raise InvalidInput(f"{path} is not an .npz file from numpy.savez: {error}") from None
    except (ValueError, EOFError, MemoryError, zlib.error) as error:
        raise InvalidInput(f"cannot read {path}: {error}") from None


def _member(archive: zipfile.ZipFile, name: str) -> Array:
    if archive.getinfo(name).file_size > _LARGEST_MEMBER:
        raise InvalidInput(f"{name} is past the limit of {MOST_ELEMENTS} elements")
    return np.lib.format.read_array(io.BytesIO(archive.read(name)), allow_pickle=False)


def packed_arrays(arrays: Sequence[Array], types: Sequence[ValueType]) -> bytes:
    pairs, file = zip(arrays, types, strict=True), io.BytesIO()
    np.savez(file, *(array.astype(stored_as(declared.dtype)) for array, declared in pairs))
    return file.getvalue()
