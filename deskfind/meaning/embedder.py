"""Turns text into unit vectors with an ONNX sentence model."""

import os
from functools import lru_cache

import numpy as np

from deskfind.arrays import Array
from deskfind.errors import ModelError
from deskfind.meaning import hub

MOST_TOKENS = 256
_LETTERS_PER_PIECE = 3.5
"""A model spells a word that it knows in few pieces, and keyboard noise almost letter by letter."""


class Embedder:
    """Each call runs on one core, and any number of threads may call at once."""

    def __init__(self, tokenizer_path: str, model_path: str) -> None:
        # ONNX Runtime starts reporting to its maker as it is imported, unless told beforehand.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(model_path, options, ["CPUExecutionProvider"])
        self._inputs = [entry.name for entry in self._session.get_inputs()]
        self._tokenizer = Tokenizer.from_file(tokenizer_path).compile()
        self._truncation = Truncation(MOST_TOKENS)

    def embed(self, text: str) -> Array:
        """The mean of the text's token vectors, at length 1 (float32).

        Texts are not batched: an int8 model scales by the whole batch, so a vector would depend
        on its neighbours, and padding costs what batching saves.
        """
        tokens = self._tokenizer.encode(text, padding=None, truncation=self._truncation)
        feeds = {
            "input_ids": tokens.ids,
            "attention_mask": tokens.attention_mask,
            "token_type_ids": tokens.type_ids,
        }
        outputs = self._session.run(None, {n: np.array([feeds[n]], np.int64) for n in self._inputs})
        vector: Array = np.atleast_2d(outputs[0][0]).mean(axis=0)
        vector /= np.linalg.norm(vector) or 1
        return vector

    def knows(self, word: str) -> bool:
        """Whether the word looks like language to the model."""
        pieces = self._tokenizer.tokenize(word, add_special_tokens=False, padding=None)
        return "[UNK]" not in pieces and 0 < len(pieces) <= max(1, len(word) / _LETTERS_PER_PIECE)


@lru_cache(maxsize=1)
def load_embedder(model: str) -> Embedder:
    """The embedder for a model that is on this machine."""
    paths = hub.local_files(model, hub.EMBEDDER_FILES)
    if paths is None:
        raise ModelError(f"The model {model} is not here. `deskfind index --meaning` fetches it.")
    try:
        embedder = Embedder(*paths)
        embedder.embed("test")
    except Exception as error:  # ONNX Runtime's errors have no common base.
        raise ModelError(f"The model {model} cannot be used: {error}") from error
    return embedder
