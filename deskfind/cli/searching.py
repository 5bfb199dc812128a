"""The commands `search` and `why`."""

import os
import sys
from argparse import Namespace
from typing import Any

from deskfind.cli import listing
from deskfind.cli.arguments import DEFAULT_LIMIT
from deskfind.cli.terminal import BOLD, DIM, counted, harmless, note, say
from deskfind.errors import QueryError
from deskfind.library.library import Library
from deskfind.search.options import Options
from deskfind.search.records import INSIDE, Results

_OPTIONS = ("model", "match", "k1", "b", "sort", "rerank")
_CLASHES = (
    ("json", "csv", "lines", "zeros"),
    ("passages", "explain", "csv", "lines", "zeros"),
)


def search(library: Library, chosen: Namespace) -> int:
    """Prints the hits in the chosen form."""
    _refuse_clashes(chosen)
    query, options = " ".join(chosen.query), _options(library, chosen)
    only_paths = chosen.lines or chosen.zeros
    # Whoever exports an unranked set needs all of it, and must know what could not be searched.
    is_review = (chosen.model or library.settings.default_model) == "boolean" and (
        only_paths or chosen.json or chosen.csv
    )
    limit = chosen.limit if chosen.limit is not None else 0 if is_review else DEFAULT_LIMIT
    if limit < 0:
        raise QueryError(f"--limit must be 0 or more, not {limit}.")

    if chosen.passages:
        return _passages(library, query, limit, options, as_json=chosen.json)
    if only_paths:
        results = _paths(library, query, limit, options, "\0" if chosen.zeros else "\n")
    elif chosen.explain and not chosen.json:
        results = library.repairing(lambda: _explain(library, query, limit, options))
    else:
        results = library.search(query, limit, **options)
        if chosen.json or chosen.csv:
            _export(library, results, as_json=chosen.json, is_review=is_review)
        else:
            listing.show(results)
    return 0 if results.total else 1


def why(library: Library, chosen: Namespace) -> int:
    """Exits with 0 if the file is found, and 1 if not."""
    from deskfind.cli import breakdown

    query = " ".join(chosen.query) if chosen.query or chosen.like else None
    options = _options(library, chosen)
    diagnosis = library.why(chosen.path, query, **options)
    if chosen.json:
        listing.show_json(diagnosis)
    else:
        say((diagnosis.hit.location if diagnosis.hit else chosen.path, BOLD))
        breakdown.show_diagnosis(diagnosis)
    return 0 if diagnosis.found else 1


def _refuse_clashes(chosen: Namespace) -> None:
    if not (chosen.query or chosen.like):
        raise QueryError("Say what to search for, as in: deskfind search tax return")
    chosen.lines &= not chosen.zeros
    for names in _CLASHES:
        given = [{"lines": "-l", "zeros": "-0"}.get(n, f"--{n}") for n in names if vars(chosen)[n]]
        if len(given) > 1:
            raise QueryError(f"{given[0]} and {given[1]} cannot be used together.")


def _options(library: Library, chosen: Namespace) -> dict[str, Any]:
    options = {name: value for name in _OPTIONS if (value := vars(chosen)[name]) is not None}
    options["without"] = tuple(chosen.without or ())
    if chosen.rerank:
        from deskfind.cli.downloads import announce_reranker

        announce_reranker(library)
    if chosen.like is not None:
        from deskfind.library.folders import real_path

        options["like"] = (real_path(chosen.like), ())
        if not (diagnosis := library.why(chosen.like)).found or diagnosis.state == "folder":
            raise QueryError(f"--like needs an indexed file. {chosen.like}: {diagnosis.message}")
    return options


def _explain(library: Library, query: str, limit: int, options: dict[str, Any]) -> Results:
    ranking = library.rank(query, Options(**options))
    listing.show(results := ranking.results(limit or None), ranking)
    return results


def _paths(library: Library, query: str, limit: int, options: dict[str, Any], end: str) -> Results:
    """Prints the first `limit` files. One archive or mailbox may hold many of the hits."""
    wanted = limit
    while True:
        results = library.search(query, wanted, snippets=False, **options)
        paths = list(dict.fromkeys(hit.path for hit in results.hits))
        if len(results.hits) == results.total or len(paths) >= limit:
            break
        wanted *= 4
    shown = paths[: limit or None]
    if sys.stdout.isatty():
        for path in shown:
            say(path)
    else:
        sys.stdout.buffer.writelines(os.fsencode(path + end) for path in shown)
    _advise(results, is_cut=len(shown) < len(paths) or len(results.hits) < results.total)
    return results


def _export(library: Library, results: Results, *, as_json: bool, is_review: bool) -> None:
    import io

    from deskfind.library.export import write_csv, write_json

    unsearchable = library.unsearchable() if is_review else None
    if as_json:
        write_json(sys.stdout, results, unsearchable)
        return
    write_csv(rows := io.StringIO(newline=""), results, unsearchable)
    if sys.stdout.isatty():
        print("\n".join(map(harmless, rows.getvalue().split("\r\n"))), end="")
    else:
        sys.stdout.buffer.write(rows.getvalue().encode())
    _advise(results, is_cut=len(results.hits) < results.total)


def _advise(results: Results, *, is_cut: bool) -> None:
    for hint in results.hints:
        note(hint.message)
    if is_cut:
        note(f"There are {counted(results.total, 'hit')}; --limit 0 gives them all.")


def _passages(
    library: Library, query: str, limit: int, options: dict[str, Any], *, as_json: bool
) -> int:
    passages = library.passages(query, limit, **options)
    if as_json:
        listing.show_json(passages)
        return 0 if passages else 1
    for passage in passages:
        page = f"  p. {passage.page}" if passage.page else ""
        location = INSIDE.join((passage.path, *passage.inside))
        say((location, BOLD), (f"{page}  {passage.score:.3f}", DIM))
        for line in passage.text.expandtabs().splitlines():
            say("    ", line)
    return 0 if passages else 1
