"""TOSA's ops. Each takes its kernel's arguments, with values of a program for tensors."""

from mlir_harness.ops.tosa.control_flow import *  # noqa: F403
from mlir_harness.ops.tosa.elementwise import *  # noqa: F403
from mlir_harness.ops.tosa.image import *  # noqa: F403
from mlir_harness.ops.tosa.layout import *  # noqa: F403
from mlir_harness.ops.tosa.products import *  # noqa: F403
from mlir_harness.ops.tosa.reductions import *  # noqa: F403
