"""Writes hits as JSON, or as CSV that is safe to open in a spreadsheet."""

import csv
import json
from collections.abc import Iterable, Sequence
from dataclasses import fields, is_dataclass
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any, TextIO

from deskfind.search.records import INSIDE, Hit, Results
from deskfind.text.folding import readable

if TYPE_CHECKING:
    from deskfind.library.status import Problem

_COLUMNS = ("path", "inside", "score", "kind", "size", "date", "offline", "page", "snippet")
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def plain_data(record: Any) -> Any:
    """A record as dictionaries and lists, with the names that it has in Python."""
    if is_dataclass(record):
        return {field.name: plain_data(getattr(record, field.name)) for field in fields(record)}
    if hasattr(record, "_asdict"):
        return {name: plain_data(value) for name, value in record._asdict().items()}
    return list(map(plain_data, record)) if isinstance(record, list | tuple) else record


def write_json(
    out: TextIO, results: Results, unsearchable: Sequence["Problem"] | None = None
) -> None:
    """The results as one object. It is all ASCII, so any name and any terminal are safe."""
    data = plain_data(results)
    if unsearchable is not None:
        data["unsearchable"] = plain_data(list(unsearchable))
    out.write(json.dumps(data) + "\n")


def write_csv(
    out: TextIO, results: Results, unsearchable: Sequence["Problem"] | None = None
) -> None:
    """One row for each hit. Open `out` with `newline=""`.

    For review, pass the files that could not be searched. They follow the hits, and three more
    columns give each row's status, the reason, and the query as it was read.
    """
    rows: Iterable[Sequence[object]] = [_COLUMNS, *map(_row, results.hits)]
    if unsearchable is not None:
        blanks = [""] * (len(_COLUMNS) - 2)
        rows = [
            (*_COLUMNS, "status", "reason", "query"),
            *((*_row(hit), "hit", "", results.reading) for hit in results.hits),
            *(
                (
                    p.path,
                    INSIDE.join(p.inside),
                    *blanks,
                    f"not searched: {p.state}",
                    p.reason,
                    results.reading,
                )
                for p in unsearchable
            ),
        ]
    csv.writer(out).writerows([_as_text(cell) for cell in row] for row in rows)


def local_time(seconds: float) -> datetime:
    """A hit's date. Archives hold dates that the system's own calendar refuses."""
    try:
        return datetime.fromtimestamp(seconds)
    except (OverflowError, OSError, ValueError):
        return datetime(1970, 1, 1) + timedelta(seconds=max(-6e10, min(seconds, 2e11)))


def _row(hit: Hit) -> tuple[object, ...]:
    date = local_time(hit.date).isoformat(" ", "seconds")
    snippet = (hit.snippets[0].page or "", hit.snippets[0].text) if hit.snippets else ("", "")
    inside, offline = INSIDE.join(hit.inside), "yes" if hit.offline else "no"
    return hit.path, inside, hit.score, hit.kind, hit.size, date, offline, *snippet


def _as_text(cell: object) -> object:
    """A spreadsheet would run a cell that starts like a formula; an apostrophe keeps it text."""
    if not isinstance(cell, str):
        return cell
    text = readable(cell)
    return (
        "'" + text
        if text.lstrip().startswith(_FORMULA_STARTS) or text[:1] in ("\t", "\r")
        else text
    )
