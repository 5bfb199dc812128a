"""Judges how well a passage answers a query, with a BERT cross-encoder.

The model is run in NumPy: its six layers are a few matrix products, and the usual runtime for
its weights would be a download of gigabytes.
"""

import json
import math
from collections.abc import Callable
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from deskfind.arrays import Array
from deskfind.errors import ModelError
from deskfind.meaning import hub

_MOST_TOKENS = 320


class CrossEncoder:
    """A BERT sequence classifier with one output."""

    def __init__(self, tokenizer_path: str, config_path: str, weights_path: str) -> None:
        from safetensors.numpy import load_file
        from tokenizers import Tokenizer, Truncation

        self._tokenizer = Tokenizer.from_file(tokenizer_path).compile()
        self._truncation = Truncation(_MOST_TOKENS)
        self._config = json.loads(Path(config_path).read_bytes())
        self._weights = {
            name.removeprefix("bert."): w for name, w in load_file(weights_path).items()
        }

    def logit(self, query: str, passage: str) -> float:
        """Above 0 where the passage more likely than not answers the query."""
        tokens = self._tokenizer.encode((query, passage), padding=None, truncation=self._truncation)
        lookups = {
            "word": tokens.ids,
            "position": range(len(tokens.ids)),
            "token_type": tokens.type_ids,
        }
        rows = [
            self._weights[f"embeddings.{name}_embeddings.weight"][list(ids)]
            for name, ids in lookups.items()
        ]
        states = self._normed("embeddings", np.sum(rows, axis=0))
        for layer in range(self._config["num_hidden_layers"]):
            states = self._layer(f"encoder.layer.{layer}", states)
        return float(
            self._linear("classifier", np.tanh(self._linear("pooler.dense", states[0])))[0]
        )

    def _layer(self, name: str, states: Array) -> Array:
        shape = len(states), self._config["num_attention_heads"], -1
        queries, keys, values = (
            self._linear(f"{name}.attention.self.{role}", states).reshape(shape).swapaxes(0, 1)
            for role in ("query", "key", "value")
        )
        attention = queries @ keys.swapaxes(1, 2) / math.sqrt(keys.shape[-1])
        attention = np.exp(attention - attention.max(axis=-1, keepdims=True))
        mixed = (attention @ values / attention.sum(axis=-1, keepdims=True)).swapaxes(0, 1)
        states = states + self._linear(
            f"{name}.attention.output.dense", mixed.reshape(states.shape)
        )
        states = self._normed(f"{name}.attention.output", states)
        wide = self._linear(f"{name}.intermediate.dense", states)
        wide *= 0.5 * (
            1 + np.tanh(math.sqrt(2 / math.pi) * wide * (1 + 0.044715 * wide * wide))
        )  # GELU
        return self._normed(f"{name}.output", states + self._linear(f"{name}.output.dense", wide))

    def _linear(self, name: str, inputs: Array) -> Array:
        outputs: Array = inputs @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]
        return outputs

    def _normed(self, name: str, states: Array) -> Array:
        """Layer normalisation, in place."""
        states -= states.mean(axis=-1, keepdims=True)
        states /= np.sqrt(states.var(axis=-1, keepdims=True) + self._config["layer_norm_eps"])
        states *= self._weights[f"{name}.LayerNorm.weight"]
        states += self._weights[f"{name}.LayerNorm.bias"]
        return states


def fetch_cross_encoder(progress: Callable[[int, int], None]) -> list[str]:
    """The paths of the model's files, which are downloaded if they are missing."""
    if find_spec("safetensors") is None:
        raise ModelError('Reranking needs an extra. In the source folder: pip install ".[rerank]"')
    return hub.fetch(hub.RERANKER, hub.RERANKER_FILES, progress)


@lru_cache(maxsize=1)
def load_cross_encoder() -> CrossEncoder:
    """The reranking model, which is fetched on first use."""
    return CrossEncoder(*fetch_cross_encoder(lambda done, total: None))
