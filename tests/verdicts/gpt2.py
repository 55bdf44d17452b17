"""DistilGPT-2 in JAX, with its real weights from huggingface.co, and the faults to plant in it."""

import jax
import jax.numpy as jnp
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from tokenizers import Tokenizer

REPOSITORY = "distilbert/distilgpt2"
LAYERS, HEADS, TOKENS = 6, 12, 32
TEXTS = [
    "A compiler turns a program into machine code, and a good one does so without changing what "
    "the program means. Testing that is harder than it sounds, because rounding errors differ.",
    "The river rose all through the night, and by morning the lower fields were under water. The "
    "farmers moved their sheep up the hill and waited for the rain to stop, as they always had.",
    "To make the bread, mix the flour with salt and warm water, and leave it for an hour. Then "
    "fold the dough twice, shape it into a ball, and bake it in a very hot oven until it is brown.",
]


def load(dtype, text=0):
    weights = load_file(hf_hub_download(REPOSITORY, "model.safetensors"))
    tokenizer = Tokenizer.from_file(hf_hub_download(REPOSITORY, "tokenizer.json")).compile()
    parameters = {
        name.removeprefix("transformer."): array.astype(dtype)
        for name, array in weights.items()
        if not name.endswith(".attn.bias")
    }
    return parameters, np.int32(tokenizer.encode(TEXTS[text]).ids[:TOKENS])


def logits(p, tokens):
    def norm(name, x):
        wide = x.astype(jnp.float32)
        centred = wide - wide.mean(-1, keepdims=True)
        scale = jax.lax.rsqrt((centred * centred).mean(-1, keepdims=True) + 1e-5)
        return (centred * scale).astype(x.dtype) * p[f"{name}.weight"] + p[f"{name}.bias"]

    def dense(name, x):
        return x @ p[f"{name}.weight"] + p[f"{name}.bias"]

    places = jnp.arange(len(tokens))
    x = p["wte.weight"][tokens] + p["wpe.weight"][: len(tokens)]
    for h in (f"h.{layer}" for layer in range(LAYERS)):
        qkv = dense(f"{h}.attn.c_attn", norm(f"{h}.ln_1", x))
        q, k, v = (t.reshape(len(x), HEADS, -1) for t in jnp.split(qkv, 3, -1))
        scores = jnp.einsum("qhd,khd->hqk", q, k) * q.shape[-1] ** -0.5
        weights = jax.nn.softmax(jnp.where(places[:, None] >= places, scores, -1e4))
        x += dense(f"{h}.attn.c_proj", jnp.einsum("hqk,khd->qhd", weights, v).reshape(x.shape))
        hidden = jax.nn.gelu(dense(f"{h}.mlp.c_fc", norm(f"{h}.ln_2", x)))
        x += dense(f"{h}.mlp.c_proj", hidden)
    return norm("ln_f", x) @ p["wte.weight"].T
