"""Embeds sentences with all-MiniLM-L6-v2: JAX lowers it, hloref runs it, ONNX Runtime checks it.

It downloads two copies of the model, of 90 MB each, from Hugging Face.
"""

# requires: jax==0.10.2 huggingface_hub==2.8.0 safetensors==0.8.0
# requires: tokenizers==1.0.0 onnxruntime==1.32.0

import json
import sys
from pathlib import Path
from typing import Any

import hloref
import jax
import jax.numpy as jnp
import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from tokenizers import Tokenizer

MODEL, ONNX_MODEL = "sentence-transformers/all-MiniLM-L6-v2", "Xenova/all-MiniLM-L6-v2"
SENTENCES = [
    "The compiler fused the two loops.",
    "An optimiser merged both of the loops into one.",
    "Heavy rain is expected on the coast tomorrow, with strong winds from the west.",
]
TOLERANCE = 1e-4


def encode(config: dict[str, Any], weights: dict[str, Any], ids: Any, mask: Any) -> Any:
    """BERT's last hidden state."""

    def linear(name: str, x: Any) -> Any:
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def normalise(name: str, x: Any) -> Any:
        centred = x - x.mean(-1, keepdims=True)
        scale = jax.lax.rsqrt((centred**2).mean(-1, keepdims=True) + config["layer_norm_eps"])
        return centred * scale * weights[f"{name}.weight"] + weights[f"{name}.bias"]

    def attend(name: str, x: Any) -> Any:
        heads = (*ids.shape, config["num_attention_heads"], -1)
        q, k, v = (linear(f"{name}.{part}", x).reshape(heads) for part in ("query", "key", "value"))
        scores = jnp.einsum("bqhd,bkhd->bhqk", q, k) / q.shape[-1] ** 0.5
        shares = jax.nn.softmax(jnp.where(mask[:, None, None, :] == 1, scores, -jnp.inf))
        return jnp.einsum("bhqk,bkhd->bqhd", shares, v).reshape(x.shape)

    x = weights["embeddings.word_embeddings.weight"][ids]
    x += weights["embeddings.token_type_embeddings.weight"][0]
    x += weights["embeddings.position_embeddings.weight"][: ids.shape[1]]
    x = normalise("embeddings.LayerNorm", x)
    for index in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{index}"
        x += linear(f"{layer}.attention.output.dense", attend(f"{layer}.attention.self", x))
        x = normalise(f"{layer}.attention.output.LayerNorm", x)
        hidden = jax.nn.gelu(linear(f"{layer}.intermediate.dense", x), approximate=False)
        x = normalise(f"{layer}.output.LayerNorm", x + linear(f"{layer}.output.dense", hidden))
    return x


def pool(states: Any, mask: Any) -> Any:
    """The mean over each sentence's tokens, scaled to length 1."""
    sums = (states * mask[..., None]).sum(1)
    return sums / (sums**2).sum(1, keepdims=True) ** 0.5


def tokenise(sentences: list[str]) -> tuple[Any, Any]:
    """Token ids, padded with 0 to the longest sentence, and a mask of 1 on the real ones."""
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json")).compile()
    rows = [[token for token in tokenizer.encode(text).ids if token] for text in sentences]
    width = max(map(len, rows))
    ids = np.array([row + [0] * (width - len(row)) for row in rows], np.int32)
    return ids, (ids != 0).astype(np.int32)


def in_hloref(ids: Any, mask: Any) -> list[Any]:
    config = json.loads(Path(hf_hub_download(MODEL, "config.json")).read_text())
    weights = load_file(hf_hub_download(MODEL, "model.safetensors"))

    def model(weights: dict[str, Any], ids: Any, mask: Any) -> tuple[Any, Any]:
        states = encode(config, weights, ids, mask)
        return states, pool(states, mask)

    # Without keep_unused, JAX drops from the signature the weights that the model ignores.
    inputs = {name: w for name, w in weights.items() if w.dtype == np.float32}, ids, mask
    module = hloref.load(jax.jit(model, keep_unused=True).lower(*inputs))
    return list(module.run(*inputs))


def in_onnxruntime(ids: Any, mask: Any) -> list[Any]:
    session = onnxruntime.InferenceSession(hf_hub_download(ONNX_MODEL, "onnx/model.onnx"))
    inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
    states = session.run(None, {name: a.astype(np.int64) for name, a in inputs.items()})[0]
    return [states, pool(states, mask)]


def main() -> None:
    ids, mask = tokenise(SENTENCES)
    ours, theirs = in_hloref(ids, mask), in_onnxruntime(ids, mask)
    for sentence, similarity in zip(SENTENCES, ours[1] @ ours[1][0], strict=True):
        print(f"{similarity:6.3f}  {sentence}")
    differences = [np.abs(a - b).max() for a, b in zip(ours, theirs, strict=True)]
    print(
        "largest difference from ONNX Runtime: {:.1e} by token, {:.1e} by sentence".format(
            *differences
        )
    )
    if not all(difference <= TOLERANCE for difference in differences):
        sys.exit(f"that is more than {TOLERANCE}")


if __name__ == "__main__":
    main()
