"""Saves all hits of a search, every copy included, as CSV or JSON."""

from pathlib import Path

from deskfind import Library
from deskfind.errors import DeskfindError
from deskfind.library.export import write_csv, write_json
from deskfind.search.options import Options
from deskfind.storage import durable
from deskfind.ui.language import tr
from deskfind.ui.wording import short_path


def export_hits(library: Library, text: str, options: Options, path: str) -> int:
    """Returns the number of hits. The boolean model also lists what could not be searched."""
    results, target = library.rank(text, options).results(None), Path(path)
    unsearchable = library.unsearchable() if results.model == "boolean" else None
    is_json = target.suffix.lower() == ".json"
    # A file that is being replaced stays whole until the new one is.
    draft = target.with_name(f".{durable.unique_name()}.tmp")
    try:
        # Without a byte-order mark, spreadsheets read CSV in a legacy encoding.
        with open(draft, "x", encoding="utf-8" if is_json else "utf-8-sig", newline="") as out:
            (write_json if is_json else write_csv)(out, results, unsearchable)
        draft.replace(target)
    except OSError as error:
        durable.remove(draft)
        said = tr("{} could not be written: {}.").format(short_path(path), error.strerror)
        raise DeskfindError(said) from error
    return results.total
