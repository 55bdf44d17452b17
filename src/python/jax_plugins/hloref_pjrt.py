"""Offers JAX the platform `hloref`. JAX imports this by itself, whatever platform it will use."""

from typing import Any

import jax
from jax.extend.backend import register_backend_factory


def _create_client() -> Any:
    from hloref._jax_platform import create_client

    return create_client()


def initialize() -> None:
    # Below the CPU's priority, and quiet about failures until someone asks for the platform.
    register_backend_factory("hloref", _create_client, priority=-1, fail_quietly=True)
    # JAX puts the arguments of every callback on a CPU device.
    platforms = (jax.config.jax_platforms or "").split(",")
    if "hloref" in platforms and "cpu" not in platforms:
        jax.config.update("jax_platforms", ",".join([*platforms, "cpu"]))
