"""Finds a model's files, and fetches them. This is deskfind's only use of the network."""

import io
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from deskfind.errors import ModelError
from deskfind.storage.settings import Settings

Wanted = Sequence[Sequence[str]]
"""The files of a model, each as the names that it may have, best first."""

EMBEDDER_FILES: Wanted = (
    ("tokenizer.json",),
    ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx"),
)
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
RERANKER_FILES: Wanted = (("tokenizer.json",), ("config.json",), ("model.safetensors",))

_KNOWN_SIZES = {Settings().meaning_model: 23_700_000, RERANKER: 91_600_000}


@dataclass(frozen=True, slots=True)
class Download:
    """What turning a model on would fetch from Hugging Face."""

    name: str
    size: int
    """In bytes; 0 if that is not known."""
    is_present: bool


def describe(model: str, wanted: Wanted) -> Download:
    """Answers without the network."""
    return Download(model, _KNOWN_SIZES.get(model, 0), local_files(model, wanted) is not None)


def local_files(model: str, wanted: Wanted) -> list[str] | None:
    """The paths of a model's files, in its folder or the Hugging Face cache, if all are there."""
    paths = [next(filter(None, (_local(model, name) for name in names)), "") for names in wanted]
    return paths if all(paths) else None


def fetch(model: str, wanted: Wanted, progress: Callable[[int, int], None]) -> list[str]:
    """The paths of a model's files, downloading what is missing. `progress` counts bytes."""
    if paths := local_files(model, wanted):
        return paths
    if os.path.isabs(model):
        raise ModelError(f"{model} must hold {' and '.join(names[-1] for names in wanted)}.")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download

    paths, bar = [], _reporting_bar(progress)
    for names in wanted:
        failures = []
        for name in names:
            try:
                paths.append(str(hf_hub_download(model, name, tqdm_class=bar)))
                break
            except Exception as error:  # The hub's errors have no common base.
                failures.append(str(error).strip().splitlines()[0])
        else:
            raise ModelError(f"The model {model} could not be downloaded: {failures[0]}")
    return paths


def _local(model: str, name: str) -> str | None:
    if os.path.isabs(model):
        return path if os.path.isfile(path := os.path.join(model, name)) else None
    from huggingface_hub import try_to_load_from_cache

    with suppress(ValueError):  # not a valid name
        if isinstance(cached := try_to_load_from_cache(model, name), str):
            return cached
    return None


def _reporting_bar(progress: Callable[[int, int], None]) -> Any:
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(**{**options, "file": io.StringIO(), "disable": False})

        def update(self, n: float = 1) -> None:
            super().update(n)
            progress(int(self.n), int(self.total or 0))

    return Bar
