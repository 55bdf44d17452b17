"""Fourteen small JAX programs, each of which runs in about a millisecond or less."""

import zlib

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax, nn
from jax.scipy import special


class Random:
    """Seeded float32 data and weights."""

    def __init__(self, name):
        self.rng = np.random.default_rng(zlib.crc32(name.encode()))

    def normal(self, *shape, std=1.0):
        return self.rng.normal(0, std, shape).astype(np.float32)

    def uniform(self, low, high, *shape):
        return self.rng.uniform(low, high, shape).astype(np.float32)

    def ints(self, low, high, *shape, dtype=np.int32):
        return self.rng.integers(low, high, shape).astype(dtype)

    def weight(self, *shape):
        return self.normal(*shape, std=np.prod(shape[:-1]) ** -0.5)

    def layer(self, *shape):
        return self.weight(*shape), self.normal(shape[-1], std=0.1)

    def norm(self, n):
        return self.uniform(0.5, 1.5, n), self.normal(n, std=0.1)

    def block(self, d):
        return dict(
            ln1=self.norm(d),
            qkv=self.layer(d, 3 * d),
            out=self.layer(d, d),
            ln2=self.norm(d),
            up=self.layer(d, 2 * d),
            down=self.layer(2 * d, d),
        )


def dense(p, x):
    return x @ p[0] + p[1]


def conv(x, w, stride=1, layout=("NHWC", "HWIO", "NHWC"), **options):
    return lax.conv_general_dilated(
        x, w, (stride, stride), "SAME", dimension_numbers=layout, **options
    )


def max_pool(x, size=2):
    return lax.reduce_window(x, -np.inf, lax.max, (1, size, size, 1), (1, 2, 2, 1), "SAME")


def avg_pool(x):
    return lax.reduce_window(x, 0.0, lax.add, (1, 2, 2, 1), (1, 2, 2, 1), "VALID") / 4


def normalize(p, x, axis=-1):
    mean, var = x.mean(axis, keepdims=True), x.var(axis, keepdims=True)
    return (x - mean) * lax.rsqrt(var + 1e-5) * p[0] + p[1]


def heads(p, x, n=4):
    qkv = dense(p["qkv"], normalize(p["ln1"], x))
    return [t.reshape(*x.shape[:2], n, -1) for t in jnp.split(qkv, 3, -1)]


def attend(q, k, v, mask):
    scores = jnp.einsum("bqhd,bkhd->bhqk", q, k) * q.shape[-1] ** -0.5
    weights = nn.softmax(jnp.where(mask, scores, -1e9))
    return jnp.einsum("bhqk,bkhd->bqhd", weights, v).reshape(*q.shape[:2], -1)


def feed_forward(p, x, approximate):
    return dense(p["down"], nn.gelu(dense(p["up"], normalize(p["ln2"], x)), approximate))


# Each model returns (function, arguments) and, optionally, keyword options for `lower`.


def mlp_gelu(r):
    """Classifier with erf-based GELU and softmax."""

    def f(layers, x):
        for p in layers[:-1]:
            x = dense(p, x)
            x = 0.5 * x * (1 + lax.erf(x * 0.5**0.5))
        logits = dense(layers[-1], x)
        return logits, nn.softmax(logits), logits.argmax(-1)

    return f, ([r.layer(784, 256), r.layer(256, 128), r.layer(128, 10)], r.normal(32, 784))


def cnn(r):
    """Convolution, batch norm, max pool and average pool; printed with source locations."""

    def f(convs, norms, head, x):
        x = max_pool(nn.relu(normalize(norms[0], conv(x, convs[0]), (0, 1, 2))), 3)
        x = avg_pool(nn.relu(normalize(norms[1], conv(x, convs[1]), (0, 1, 2))))
        return nn.log_softmax(dense(head, x.reshape(len(x), -1)))

    return (
        f,
        (
            [r.weight(3, 3, 3, 16), r.weight(3, 3, 16, 32)],
            [r.norm(16), r.norm(32)],
            r.layer(2048, 10),
            r.normal(4, 32, 32, 3),
        ),
        dict(debug_info=True),
    )


def resnet_depthwise(r):
    """NCHW inverted residual blocks with plain, dilated and strided depthwise convolutions."""

    def f(blocks, x):
        nchw = dict(layout=("NCHW", "HWIO", "NCHW"))
        for (expand, depthwise, project, bias), stride, gap in zip(
            blocks, (1, 1, 2), (1, 2, 1), strict=True
        ):
            y = nn.relu6(conv(x, expand, **nchw))
            y = conv(y, depthwise, stride, feature_group_count=48, rhs_dilation=(gap, gap), **nchw)
            x = x[:, :, ::stride, ::stride] + conv(nn.hard_swish(y), project, **nchw) + bias
        return x, x.mean((2, 3))

    return f, (
        [
            (
                r.weight(1, 1, 16, 48),
                r.weight(3, 3, 1, 48),
                r.weight(1, 1, 48, 16),
                r.normal(16, 1, 1, std=0.1),
            )
            for _ in range(3)
        ],
        r.normal(1, 16, 24, 24),
    )


def transformer_encoder(r):
    """Two encoder layers over padded token sequences."""

    def f(embedding, position, blocks, tokens, valid):
        x = embedding[tokens] + position
        for p in blocks:
            x += dense(p["out"], attend(*heads(p, x), valid[:, None, None]))
            x += feed_forward(p, x, approximate=False)
        return x

    return f, (
        r.normal(512, 64),
        r.normal(32, 64),
        [r.block(64), r.block(64)],
        r.ints(0, 512, 4, 32),
        np.arange(32) < np.array([[32], [20], [7], [27]]),
    )


def gpt_decode(r):
    """Greedy decoding with a key/value cache, until the end token or the length limit."""

    def f(embedding, position, blocks, head, prompt):
        def step(state):
            t, tokens, cache, scores = state
            x = embedding[tokens[:, t]][:, None] + position[t]
            for i, p in enumerate(blocks):
                q, k, v = heads(p, x)
                cache[i] = lax.dynamic_update_slice_in_dim(cache[i], jnp.stack([k, v]), t, 2)
                x += dense(p["out"], attend(q, *cache[i], jnp.arange(24) <= t))
                x += feed_forward(p, x, approximate=True)
            logp = nn.log_softmax(x[:, 0] @ head)
            token = lax.cond(
                t + 1 < prompt.shape[1],
                lambda: tokens[:, t + 1],
                lambda: logp.argmax(-1).astype(tokens.dtype),
            )
            return t + 1, tokens.at[:, t + 1].set(token), cache, scores.at[t].set(logp.max(-1))

        start = (
            0,
            jnp.pad(prompt, ((0, 0), (0, 20))),
            [jnp.zeros((2, 2, 24, 4, 16), head.dtype)] * 2,
            jnp.zeros((23, 2), head.dtype),
        )

        def running(s):
            return (s[0] < 23) & ~(s[1][:, s[0]] == 255).all()

        _, tokens, _, scores = lax.while_loop(running, step, start)
        return tokens, scores

    return f, (
        r.normal(256, 64),
        r.normal(24, 64),
        [r.block(64), r.block(64)],
        r.weight(64, 256),
        r.ints(0, 255, 2, 4),
    )


def lstm(r):
    """An LSTM layer written as a scan."""

    def f(p, xs):
        def step(state, x):
            h, c = state
            i, forget, g, o = jnp.split(dense(p, jnp.concatenate([x, h], -1)), 4, -1)
            c = nn.sigmoid(forget + 1) * c + nn.sigmoid(i) * jnp.tanh(g)
            h = nn.sigmoid(o) * jnp.tanh(c)
            return (h, c), h

        zero = jnp.zeros((xs.shape[1], 64), xs.dtype)
        return lax.scan(step, (zero, zero), xs)

    return f, (r.layer(96, 256), r.normal(40, 8, 32))


def train_step(r):
    """One Adam step of a convolutional classifier over grids of embedded tokens."""

    def loss(p, grid, labels):
        x = max_pool(jnp.tanh(conv(p["embedding"][grid], p["conv1"])))
        x = nn.silu(conv(x, p["conv2"], 2))
        logp = nn.log_softmax(x.reshape(len(x), -1) @ p["head"])
        return -jnp.take_along_axis(logp, labels[:, None], 1).sum()

    def f(p, m, v, t, grid, labels):
        value, g = jax.value_and_grad(loss)(p, grid, labels)
        m = {k: 0.9 * m[k] + 0.1 * g[k] for k in p}
        v = {k: 0.99 * v[k] + 0.01 * g[k] ** 2 for k in p}
        rate = 0.05 * jnp.sqrt(1 - 0.99**t) / (1 - 0.9**t)
        return value, {k: p[k] - rate * m[k] / (jnp.sqrt(v[k]) + 1e-8) for k in p}, m, v

    p = dict(
        embedding=r.normal(64, 4),
        conv1=r.weight(3, 3, 4, 8),
        conv2=r.weight(3, 3, 8, 16),
        head=r.weight(256, 10),
    )
    return f, (
        p,
        {k: r.normal(*w.shape, std=0.05) for k, w in p.items()},
        {k: r.uniform(0.02, 0.1, *w.shape) for k, w in p.items()},
        np.int32(10),
        r.ints(0, 64, 8, 16, 16),
        r.ints(0, 10, 8),
    )


def zipf_dirichlet(r):
    """Zipf-Mandelbrot and Dirichlet likelihoods, gradients, Fisher information and probits."""

    def zipf(s, q, ranks):
        return -s * jnp.log(ranks + q[:, None]).mean(-1) - jnp.log(special.zeta(s, q))

    def dirichlet(alpha, x):
        return special.gammaln(alpha.sum(-1)) + (
            (alpha - 1) * jnp.log(x) - special.gammaln(alpha)
        ).sum(-1)

    def f(s, q, ranks, alpha, x):
        fisher = special.polygamma(1, alpha) - special.polygamma(1, alpha.sum(-1, keepdims=True))
        return (
            zipf(s, q, ranks),
            jax.grad(lambda *a: zipf(*a, ranks).sum(), (0, 1))(s, q),
            dirichlet(alpha, x),
            jax.grad(lambda a: dirichlet(a, x).sum())(alpha),
            fisher,
            special.polygamma(2, alpha),
            2**0.5 * special.erfinv(2 * x - 1),
        )

    x = r.uniform(0.2, 1, 1024, 4)
    return f, (
        r.uniform(1.2, 4, 1024),
        r.uniform(0.5, 5, 1024),
        r.ints(0, 50, 1024, 16),
        r.uniform(0.3, 3, 1024, 4),
        x / x.sum(-1, keepdims=True),
    )


def random_normal(r):
    """Reparameterised Gaussian samples, a dropout mask and raw bits from threefry."""

    def f(key, mean, log_std):
        a, b, c = jax.random.split(key, 3)
        return (
            mean + jnp.exp(log_std) * jax.random.normal(a, (256, 128)),
            jax.random.bernoulli(b, np.float32(0.9), (256, 128)),
            jax.random.bits(c, (64,), np.uint32),
        )

    return f, (np.array([0, 42], np.uint32), r.normal(128), r.normal(128, std=0.3))


def nucleus_sampling(r):
    """Top-k, then top-p filtering, then inverse-CDF sampling; also a full sort."""

    def f(logits, temperature, u):
        top, ids = lax.top_k(logits / temperature, 40)
        p = nn.softmax(top)
        keep = jnp.cumsum(p, -1) - p < 0.9
        p = nn.softmax(jnp.where(keep, top, -jnp.inf))
        choice = (jnp.cumsum(p, -1) < u).sum(-1, keepdims=True)
        return jnp.take_along_axis(ids, choice, -1), p, keep, jnp.argsort(-logits, -1)[:, :256]

    zipfian = -r.uniform(0.8, 1.5, 8, 1) * np.log(np.arange(1, 2049, dtype=np.float32))
    return f, (r.rng.permuted(zipfian, axis=1), np.float32(0.8), r.uniform(0, 1, 8, 1))


def bf16_mlp(r):
    """Residual MLP with bfloat16 weights, inputs and outputs; products accumulate in float32."""

    def f(blocks, x):
        wide = jnp.promote_types(x.dtype, np.float32)

        def dot(a, w):
            return jnp.dot(a, w, preferred_element_type=wide).astype(a.dtype)

        for norm, up, down in blocks:
            x += dot(nn.gelu(dot(normalize(norm, x), up)), down)
        return x

    args = [(r.norm(96), r.weight(96, 192), r.weight(192, 96)) for _ in range(2)], r.normal(64, 96)
    return f, jax.tree.map(lambda a: a.astype(jnp.bfloat16), args)


def spectrogram(r):
    """Short-time Fourier transform, log-compressed magnitudes and resynthesised frames."""

    def f(audio):
        window = 0.5 - 0.5 * jnp.cos(jnp.arange(400, dtype=audio.dtype) * (2 * np.pi / 400))
        frames = jnp.pad(audio, 200, "reflect")[160 * jnp.arange(100)[:, None] + jnp.arange(400)]
        spectrum = jnp.fft.rfft(frames * window) / 20
        return (
            spectrum,
            jnp.log1p(jnp.abs(spectrum)),
            jnp.fft.irfft(spectrum * (jnp.arange(201) < 120)) * 20,
        )

    t = np.arange(16000) / 16000
    return f, (
        np.sin(2 * np.pi * (200 + 1500 * t) * t).astype(np.float32) + r.normal(16000, std=0.5),
    )


def baked_weights(r):
    """Autoencoder over 8-bit pixels whose weights are constants of the program."""
    layers = [r.layer(256, 128), r.layer(128, 16), r.layer(16, 128), r.layer(128, 256)]

    def f(pixels, scale):
        x = y = pixels * scale
        for p, activation in zip(layers, (nn.elu, jnp.tanh, nn.softplus, nn.sigmoid), strict=True):
            y = activation(dense(p, y))
        return y, ((y - x) ** 2).mean(-1)

    return f, (r.ints(0, 256, 96, 256, dtype=np.uint8), np.float32(1 / 255))


def dynamic_batch(r):
    """Top-3 image classifier exported with a symbolic batch; CHLO ops become composites."""

    def f(kernel, head, x):
        x = max_pool(lax.erf(conv(x, kernel)))
        logits = dense(head, x.reshape(x.shape[0], -1))
        return lax.top_k(nn.softmax(logits), 3), logits - logits.mean(0), logits.argmax(-1)

    return (
        f,
        (r.weight(3, 3, 1, 8), r.layer(1568, 10), r.normal(13, 28, 28, 1)),
        dict(symbolic=(None, None, "batch, ...")),
    )


MAKERS = [
    mlp_gelu,
    cnn,
    resnet_depthwise,
    transformer_encoder,
    gpt_decode,
    lstm,
    train_step,
    zipf_dirichlet,
    random_normal,
    nucleus_sampling,
    bf16_mlp,
    spectrogram,
    baked_weights,
    dynamic_batch,
]
MODELS = {make.__name__: lambda make=make: make(Random(make.__name__)) for make in MAKERS}
