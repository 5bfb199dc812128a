"""Fetches the models for meaning search and reranking, saying first what that takes."""

import os

from deskfind.cli import progress
from deskfind.cli.terminal import note, size
from deskfind.library.library import Library
from deskfind.meaning.hub import Download
from deskfind.storage.settings import Settings


def enable_meaning(library: Library, model: str | None) -> None:
    """Turns meaning search on, with the model of the settings unless another is given."""
    download = library.meaning_download(model)
    _announce(download)
    if download.name == Settings().meaning_model:
        note("The model for meaning search understands English only.")
    with progress.bar() as show:
        library.enable_meaning(model, lambda done, total: show("Downloading", done, total))


def announce_reranker(library: Library) -> None:
    """The first search that reranks fetches the model by itself."""
    _announce(library.rerank_download())


def _announce(download: Download) -> None:
    if not (download.is_present or os.path.isabs(download.name)):
        amount = size(download.size) if download.size else "size unknown"
        note(f"This downloads {download.name} ({amount}) from Hugging Face. Your files stay here.")
