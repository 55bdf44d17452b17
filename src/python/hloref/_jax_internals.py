"""Every private name of JAX that the platform uses. Importing this needs JAX."""

import importlib
from typing import Any

import jax

from hloref.errors import UnsupportedError


def _find(module: str, name: str) -> Any:
    try:
        return getattr(importlib.import_module(module), name)
    except (ImportError, AttributeError) as cause:
        raise UnsupportedError(
            f"the platform hloref cannot work with JAX {jax.__version__}, which lacks "
            f"{module}.{name}; upgrade hloref, or install a version of JAX that its manual names"
        ) from cause


load_plugin = _find("jaxlib.xla_client", "load_pjrt_plugin_dynamically")
make_client = _find("jax._src.xla_bridge", "make_pjrt_c_api_client")

custom_call = _find("jax._src.interpreters.mlir", "custom_call")
broadcast_operands = _find("jax._src.interpreters.mlir", "multi_broadcast_in_dim")
common_rules = _find("jax._src.interpreters.mlir", "_lowerings")
rules_by_platform = _find("jax._src.interpreters.mlir", "_platform_specific_lowerings")
platforms_with_donation = _find("jax._src.interpreters.mlir", "_platforms_with_donation")
exportable_targets = _find("jax._src.export._export", "_CUSTOM_CALL_TARGETS_GUARANTEED_STABLE")

token_type = _find("jax._src.core", "abstract_token")
callback_primitives = [
    _find("jax._src.debugging", "debug_callback_p"),
    _find("jax._src.debugging", "debug_print_p"),
    _find("jax._src.checkify", "check_p"),
]
emit_callback = _find("jax._src.callback", "emit_python_callback")


def replace_callback_emitter(emitter: Any) -> None:
    """JAX's own has a fixed list of platforms, and no way to add one."""
    for module in "jax._src.callback", "jax.interpreters.mlir":
        vars(importlib.import_module(module))["emit_python_callback"] = emitter
