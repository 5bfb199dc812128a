"""The user's synonyms: a text file with one group of words or phrases on each line."""

import re
from pathlib import Path

from deskfind.storage import durable, versioned


class SynonymsFile:
    """Reads and changes synonyms.txt."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def text(self) -> str:
        """The file as the user wrote it."""
        stored = versioned.read_bytes(self._path)
        if not stored:
            return ""
        from deskfind.extract.decoding import decode

        return decode(stored)

    def write(self, text: str) -> None:
        """Replaces the file."""
        self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
        durable.replace(self._path, text.encode(errors="replace"))


def synonym_groups(text: str) -> list[list[str]]:
    """The groups in the file's text. Commas, semicolons or tabs part entries; `#` starts a note."""
    lines = (line for line in text.splitlines() if not line.lstrip().startswith("#"))
    groups = ([entry.strip(' "') for entry in re.split(r"[,;\t]", line)] for line in lines)
    return [entries for group in groups if len(entries := list(filter(None, group))) > 1]
