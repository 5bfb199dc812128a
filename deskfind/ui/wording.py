"""Turns names, numbers and dates into text for the window, and keeps the user's text plain."""

import os
import re
from collections.abc import Sequence
from datetime import date

from PySide6.QtCore import QDate, QLocale

from deskfind.search.records import INSIDE, Hit
from deskfind.text.folding import readable
from deskfind.ui.language import tr

# Control characters, and the marks that could make `fdp.exe` read as `exe.pdf`.
_INVISIBLE = re.compile("[\0-\x1f\x7f\u2028-\u202e\u2066-\u2069]")


def counted(count: int, one: str, many: str) -> str:
    """The form that suits the count, with the count in place of `{}`."""
    return (one if count == 1 else many).format(f"{count:,}")


def files(count: int) -> str:
    """1 file, 1,200 files."""
    return counted(count, tr("{} file"), tr("{} files"))


def one_line(text: str) -> str:
    """Any name, fit to show. Each code point of `readable(text)` keeps its place."""
    return _INVISIBLE.sub(" ", readable(text))


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so this makes it markup that shows the text."""
    escaped = readable(text).replace("&", "&amp;").replace("<", "&lt;")
    return f'<p style="white-space:pre-wrap">{escaped}</p>' if text else ""


def without_mnemonic(text: str) -> str:
    """Text for a menu or button, where `&` would otherwise mark a shortcut key."""
    return one_line(text).replace("&", "&&")


def folder_name(path: str) -> str:
    """The last name of a path, or all of a drive's."""
    return one_line(os.path.basename(path) or path)


def short_path(path: str, roots: Sequence[str] = ()) -> str:
    """The path from the name of its indexed folder, or else from `~`."""
    inside = os.path.join(path, "")
    for root in sorted(roots):
        is_unique = [os.path.basename(other) for other in roots].count(os.path.basename(root)) == 1
        if is_unique and inside.startswith(os.path.join(root, "")) and os.path.basename(root):
            return one_line(os.path.relpath(path, os.path.dirname(root)))
    home = os.path.join(os.path.expanduser("~"), "")
    is_at_home = inside.startswith(home) and len(home) > 1
    return one_line("~" + path[len(home) - 1 :] if is_at_home else path)


def own_name(hit: Hit) -> str:
    """The name without an archive's folders, which would push it out of sight."""
    # A mail goes by its subject, where a slash is no folder.
    return hit.name if hit.kind == "mail" else hit.name.rpartition("/")[2] or hit.name


def whereabouts(hit: Hit, roots: Sequence[str]) -> str:
    """The folder of a file, or the containers of a member."""
    if not hit.inside:
        return short_path(os.path.dirname(hit.path), roots)
    folders = hit.name.removesuffix(own_name(hit)).rstrip("/")
    places = (short_path(hit.path, roots), *hit.inside[:-1], folders)
    return one_line(INSIDE.join(filter(None, places)))


def day(seconds: float) -> str:
    """Today, Yesterday, or 3 Mar 2024."""
    from deskfind.library.export import local_time

    when = local_time(seconds).date()
    recent = {0: tr("Today"), 1: tr("Yesterday")}.get((date.today() - when).days)
    return recent or QLocale().toString(QDate(when.year, when.month, when.day), tr("d MMM yyyy"))


def size(count: float) -> str:
    """A number of bytes, in the units of the `size:` filter."""
    for unit in (tr("bytes"), tr("KB"), tr("MB")):
        if count < 1000:
            return f"{count:.{int(count < 10 and count % 1 > 0)}f} {unit}"
        count /= 1024
    return f"{count:,.1f} {tr('GB')}"


def points(value: float, scale: float) -> str:
    """A score, with the digits that suit a list whose best score is `scale`."""
    return f"{value:.{2 if scale >= 2 else 3 if scale >= 0.2 else 4}f}".replace("-", "−")


def model_names() -> dict[str, str]:
    """What each ranking model is called."""
    return {
        "standard": tr("Standard"),
        "bm25": tr("BM25"),
        "tfidf": tr("TF-IDF"),
        "cosine": tr("Cosine"),
        "boolean": tr("Boolean"),
        "meaning": tr("Meaning"),
        "hybrid": tr("Hybrid"),
    }


def usable_models(has_meaning: bool) -> dict[str, str]:
    """The names of the models that can rank now."""
    names = model_names().items()
    return {key: name for key, name in names if has_meaning or key not in ("meaning", "hybrid")}
