"""The reference interpreter for CHLO, MHLO and StableHLO programs."""

from hloref import _core, backends, testing
from hloref.backend_failures import BackendError
from hloref.c_files import CLibrary, c_library
from hloref.cases import Case, Suite, load_case, suite
from hloref.comparison import Comparison, assert_close, compare
from hloref.custom_calls import register_custom_call
from hloref.divergence import Divergence, Excess
from hloref.errors import CheckError, Error, InvalidError, LimitError, UnsupportedError
from hloref.fuzzing import Progress, fuzz, reduce
from hloref.grading import grade
from hloref.isolation import Isolated
from hloref.keeping import keep
from hloref.listening import Message
from hloref.module import Module, load, parse
from hloref.options import RunOptions, info
from hloref.passes import Passes, Stage, judge_passes
from hloref.shapes import Signature, TensorType, broadcast_shapes
from hloref.tracing import TracedValue
from hloref.weights import load_safetensors

__version__ = _core.version
__all__ = [
    "BackendError",
    "Divergence",
    "Isolated",
    "TracedValue",
    "backends",
    "grade",
    "CLibrary",
    "Case",
    "CheckError",
    "Comparison",
    "Error",
    "Excess",
    "InvalidError",
    "LimitError",
    "Message",
    "Module",
    "Passes",
    "Progress",
    "RunOptions",
    "Stage",
    "Signature",
    "Suite",
    "TensorType",
    "UnsupportedError",
    "assert_close",
    "broadcast_shapes",
    "c_library",
    "compare",
    "fuzz",
    "info",
    "keep",
    "load",
    "judge_passes",
    "load_case",
    "load_safetensors",
    "parse",
    "reduce",
    "register_custom_call",
    "suite",
    "testing",
]
