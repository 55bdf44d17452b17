"""Runs a JAX function on an installed plugin. XLA would flush its result to zero."""

import jax
import numpy as np

x = np.float32([[2.0**-70, 2.0**-70]])
result = jax.jit(lambda x: x @ x.T)(x)
assert {device.platform for device in result.devices()} == {"hloref"}
assert result.item() == 2.0**-139
print(f"JAX {jax.__version__} runs on hloref")
