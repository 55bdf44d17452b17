"""Solves an ODE with diffrax, and trains a neural ODE on the solution with optax, all on hloref.

Only the line that sets JAX_PLATFORMS is particular to hloref. Set it to cpu to run on XLA.
"""

# requires: jax==0.10.2 optax==0.2.9 diffrax==0.7.2

import os
from typing import Any

os.environ.setdefault("JAX_PLATFORMS", "hloref")

import diffrax
import jax
import jax.numpy as jnp
import optax

TIMES = jnp.linspace(0, 3, 16)
START = jnp.array([1.0, 0.0])
DAMPING = 0.1
WIDTH = 16
STEPS = 300


def solve(field: Any, parameters: Any = None) -> Any:
    return diffrax.diffeqsolve(
        diffrax.ODETerm(field),
        diffrax.Tsit5(),
        TIMES[0],
        TIMES[-1],
        dt0=0.1,
        y0=START,
        args=parameters,
        saveat=diffrax.SaveAt(ts=TIMES),
        stepsize_controller=diffrax.PIDController(rtol=1e-5, atol=1e-6),
    ).ys


def spiral(_time: Any, y: Any, _parameters: Any) -> Any:
    return jnp.stack([-y[1], y[0]]) - DAMPING * y


def network(_time: Any, y: Any, parameters: Any) -> Any:
    first, bias, second = parameters
    return jnp.tanh(y @ first + bias) @ second


def main() -> None:
    print("device:", jax.devices()[0])
    observed = solve(spiral)
    exact = jnp.exp(-DAMPING * TIMES)[:, None] * jnp.stack([jnp.cos(TIMES), jnp.sin(TIMES)], 1)
    print(f"largest error of the solution: {jnp.abs(observed - exact).max():.2e}")

    keys = jax.random.split(jax.random.key(0), 3)
    shapes = [(2, WIDTH), (WIDTH,), (WIDTH, 2)]
    parameters = [0.3 * jax.random.normal(k, s) for k, s in zip(keys, shapes, strict=True)]
    optimizer = optax.adam(0.02)
    state = optimizer.init(parameters)

    def loss_of(parameters: Any) -> Any:
        return jnp.mean((solve(network, parameters) - observed) ** 2)

    def train(parameters: Any, state: Any) -> Any:
        loss, gradient = jax.value_and_grad(loss_of)(parameters)
        updates, state = optimizer.update(gradient, state)
        return optax.apply_updates(parameters, updates), state, loss

    step = jax.jit(train, donate_argnums=(0, 1))
    for index in range(STEPS + 1):
        parameters, state, loss = step(parameters, state)
        if index % 100 == 0:
            print(f"step {index}: loss {loss:.3e}")


if __name__ == "__main__":
    main()
