"""More kinds of programs at real sizes, as a check on tuning that suits only the first seven."""

import jax
import jax.numpy as jnp
import ml_dtypes
import numpy as np
from jax import lax, nn

from .full_size import block, by_name, conv, dense, layer_norm


def vision_transformer(r):
    """ViT small on one image of 224 x 224, in patches of 16 x 16."""

    def forward(patch, places, blocks, norm, head, image):
        x = conv(image, patch, 16).reshape(196, -1) + places
        for b in blocks:
            x = block(b, x, approximate=False)
        return dense(head, layer_norm(norm, x).mean(0))

    blocks = [r.block(384) for _ in range(12)]
    weights = r.weight(16, 16, 3, 384), r.normal(196, 384), blocks, r.norm(384), r.layer(384, 1000)
    return forward, (*weights, r.normal(1, 224, 224, 3))


def llama_decode(r):
    """Eight steps of a small Llama in bf16: rotary places, grouped heads and a cache of 512."""
    width, heads, groups, size, places = 768, 12, 4, 64, 512

    def rms_norm(scale, x):
        wide = x.astype(np.float32)
        return (wide * lax.rsqrt((wide * wide).mean() + 1e-5)).astype(x.dtype) * scale

    def rotate(x, place):
        angle = place * 1e4 ** -jnp.linspace(0, 1, size // 2, endpoint=False, dtype=np.float32)
        a, b = jnp.split(x.astype(np.float32), 2, -1)
        cos, sin = jnp.cos(angle), jnp.sin(angle)
        return jnp.concatenate([a * cos - b * sin, b * cos + a * sin], -1).astype(x.dtype)

    def layer(p, keys, values, x, place):
        y = rms_norm(p["norm1"], x)
        q = rotate((y @ p["q"].T).reshape(groups, heads // groups, size), place)
        keys = keys.at[:, place].set(rotate((y @ p["k"].T).reshape(groups, size), place))
        values = values.at[:, place].set((y @ p["v"].T).reshape(groups, size))
        scores = jnp.einsum("ghd,gkd->ghk", q, keys).astype(np.float32) * size**-0.5
        weights = nn.softmax(jnp.where(jnp.arange(places) <= place, scores, -1e9)).astype(x.dtype)
        x += jnp.einsum("ghk,gkd->ghd", weights, values).reshape(-1) @ p["out"].T
        y = rms_norm(p["norm2"], x)
        return x + (nn.silu(y @ p["gate"].T) * (y @ p["up"].T)) @ p["down"].T, (keys, values)

    def decode(words, layers, cache, tokens):
        def step(carry, token):
            cache, place = carry
            x, updated = words[token], []
            for p, pair in zip(layers, cache, strict=True):
                x, pair = layer(p, *pair, x, place)
                updated.append(pair)
            return (updated, place + 1), x @ words.T

        return lax.scan(step, (cache, jnp.int32(300)), tokens)[1]

    def weights():
        shapes = dict(q=width, k=groups * size, v=groups * size, out=width, gate=2048, up=2048)
        p = {name: r.normal(rows, width, std=width**-0.5) for name, rows in shapes.items()}
        norms = dict(norm1=r.norm(width)[0], norm2=r.norm(width)[0])
        return p | norms | dict(down=r.normal(width, 2048, std=2048**-0.5))

    cache = [(r.normal(groups, places, size), r.normal(groups, places, size)) for _ in range(6)]
    floats = r.normal(32000, width, std=0.05), [weights() for _ in range(6)], cache
    return decode, (*jax.tree.map(lambda a: a.astype(ml_dtypes.bfloat16), floats), r.ints(32000, 8))


def convolution_gradient(r):
    """The gradients of four convolutions, two of them strided, on eight images of 64 x 64."""

    def loss(kernels, x):
        for kernel, stride in zip(kernels, (1, 2, 1, 2), strict=True):
            x = nn.relu(conv(x, kernel, stride))
        return (x * x).mean()

    kernels = [r.weight(3, 3, i, o) for i, o in ((3, 32), (32, 64), (64, 64), (64, 128))]
    return jax.grad(loss, (0, 1)), (kernels, r.normal(8, 64, 64, 3))


def graph_network(r):
    """Three rounds of attention along 100,000 edges between 10,000 nodes."""
    nodes, edges, width = 10_000, 100_000, 64

    def forward(layers, x, senders, receivers):
        for message, left, right, update in layers:
            h = dense(message, x)
            scores = nn.leaky_relu((h @ left)[senders] + (h @ right)[receivers])
            powers = jnp.exp(scores - jax.ops.segment_max(scores, receivers, nodes)[receivers])
            shares = powers / jax.ops.segment_sum(powers, receivers, nodes)[receivers]
            received = jax.ops.segment_sum(h[senders] * shares[:, None], receivers, nodes)
            x = x + nn.relu(dense(update, jnp.concatenate([x, received], -1)))
        return x

    def layer():
        attention = r.normal(width, std=0.1), r.normal(width, std=0.1)
        return r.layer(width, width), *attention, r.layer(2 * width, width)

    graph = r.normal(nodes, width), r.ints(nodes, edges), r.ints(nodes, edges)
    return forward, ([layer() for _ in range(3)], *graph)


def kalman_filter(r):
    """2,000 steps of a filter with six states and three readings, and a solve in each step."""

    def smooth(motion, sensor, readings):
        def step(state, reading):
            mean, spread = motion @ state[0], motion @ state[1] @ motion.T + 0.01 * jnp.eye(6)
            seen = sensor @ spread
            root = lax.linalg.cholesky(seen @ sensor.T + 0.1 * jnp.eye(3))
            half = lax.linalg.triangular_solve(root, seen, left_side=True, lower=True)
            gain = lax.linalg.triangular_solve(
                root, half, left_side=True, lower=True, transpose_a=True
            ).T
            mean += gain @ (reading - sensor @ mean)
            return (mean, spread - gain @ seen), mean

        return lax.scan(step, (jnp.zeros(6), jnp.eye(6)), readings)[1]

    motion = 0.9 * np.eye(6, dtype=np.float32) + r.normal(6, 6, std=0.03)
    # For a CPU, JAX lowers solves to calls of LAPACK, which no other backend has.
    return smooth, (motion, r.normal(3, 6), r.normal(2000, 3)), dict(platform="tpu")


def stencil_f64(r):
    """100 steps of the wave equation on a grid of 512 x 512, in f64."""

    def step(_, state):
        before, now = state
        edged = jnp.pad(now, 1)
        around = edged[:-2, 1:-1] + edged[2:, 1:-1] + edged[1:-1, :-2] + edged[1:-1, 2:]
        return now, 2 * now - before + 0.2 * (around - 4 * now)

    start = r.normal(512, 512).astype(np.float64)
    return lambda u: lax.fori_loop(0, 100, step, (u, u))[1], (start,)


MODELS = by_name(
    vision_transformer,
    llama_decode,
    convolution_gradient,
    graph_network,
    kalman_filter,
    stencil_f64,
)
