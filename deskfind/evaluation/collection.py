"""Reads a test collection in the layout of BEIR."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from deskfind.errors import DeskfindError

_HIGHEST_GRADE = 1000
"""Beyond this, exponential gains are too large for a float."""


class CollectionError(DeskfindError):
    """A test collection lacks a file, or has a line that makes no sense."""


class Text(NamedTuple):
    """A line of corpus.jsonl or queries.jsonl."""

    id: str
    title: str
    text: str
    links: tuple[str, ...]
    """The ids of the documents that it links to."""


class Collection:
    """Holds the queries and judgements. The documents may be many, so they are streamed."""

    def __init__(self, folder: str | os.PathLike[str], split: str | None = None) -> None:
        self._folder = Path(os.path.expanduser(folder))
        if not (os.fspath(folder) and self._folder.is_dir()):
            raise CollectionError(f"{folder or 'An empty path'} is not a folder.")
        self.ids = [document.id for document in self.documents()]
        texts = {query.id: query.text for query in _texts(self._folder / "queries.jsonl")}
        path = self._judgements_file(split)
        self.grades = _judgements(path)
        """By query and then document. A judged document need not be in the corpus."""
        if unknown := [query for query in self.grades if query not in texts]:
            raise CollectionError(f"{path} judges query {unknown[0]}, which queries.jsonl lacks.")
        self.queries = {query: text for query, text in texts.items() if query in self.grades}
        """Only those with judgements: BEIR keeps the queries of all splits in one file."""

    def documents(self) -> Iterator[Text]:
        """The corpus, in its own order."""
        return _texts(self._folder / "corpus.jsonl")

    def _judgements_file(self, split: str | None) -> Path:
        folder = self._folder / "qrels"
        present = list(folder.glob("*.tsv"))
        return present[0] if len(present) == 1 and not split else folder / f"{split or 'test'}.tsv"


def _lines(path: Path) -> Iterator[tuple[str, str]]:
    """Each line that is not blank, after the words that name it in an error."""
    if not path.is_file():
        raise CollectionError(
            f"There is no {path}. A collection has corpus.jsonl, queries.jsonl and qrels/test.tsv."
        )
    is_empty = True
    try:
        with path.open(encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, 1):
                if line.strip():
                    is_empty = False
                    yield f"{path}, line {number}", line.strip()
    except UnicodeDecodeError:
        raise CollectionError(f"{path} is not UTF-8.") from None
    if is_empty:
        raise CollectionError(f"{path} is empty.")


def _texts(path: Path) -> Iterator[Text]:
    seen = set()
    for place, line in _lines(path):
        try:
            text = _text(json.loads(line, strict=False))
        except (json.JSONDecodeError, RecursionError):
            raise CollectionError(f"{place}: it is not valid JSON.") from None
        except ValueError as error:
            raise CollectionError(f"{place}: {error}.") from None
        if text.id in seen:
            raise CollectionError(f"{place}: the _id {text.id} is used twice.")
        seen.add(text.id)
        yield text


def _text(record: Any) -> Text:
    if not (isinstance(record, dict) and _is_id(record.get("_id"))):
        raise ValueError("it must be an object with an _id")
    title, text, links = record.get("title") or "", record.get("text") or "", record.get("links")
    if not ({"title", "text"} & set(record) and isinstance(title, str) and isinstance(text, str)):
        raise ValueError("it must have a text or a title, each a string")
    if links and not (isinstance(links, list) and all(map(_is_id, links))):
        raise ValueError("its links must be a list of ids")
    return Text(str(record["_id"]), title, text, tuple(map(str, links or ())))


def _is_id(value: object) -> bool:
    return type(value) in (str, int) and value != ""


def _judgements(path: Path) -> dict[str, dict[str, int]]:
    """Takes BEIR's three columns, with or without headings, and TREC's four."""
    grades: dict[str, dict[str, int]] = {}
    for index, (place, line) in enumerate(_lines(path)):
        cells = [cell.strip() for cell in line.split("\t" if "\t" in line else None)]
        grade = _grade(cells[-1])
        if index == 0 and cells[-1].isalpha():
            continue
        if len(cells) not in (3, 4) or grade is None:
            raise CollectionError(
                f"{place}: it must have a query's id, a document's id and a whole-number grade."
            )
        if grades.setdefault(cells[0], {}).setdefault(cells[-2], grade) != grade:
            raise CollectionError(f"{place}: this pair already has another grade.")
    if not grades:
        raise CollectionError(f"{path} has no judgements.")
    return grades


def _grade(cell: str) -> int | None:
    try:
        number = float(cell)
    except ValueError:
        return None
    return int(number) if number.is_integer() and number <= _HIGHEST_GRADE else None
