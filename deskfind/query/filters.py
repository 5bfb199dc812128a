"""Reads the values of filters, and says them back in plain words."""

import math
import re
from collections.abc import Callable
from datetime import date, datetime, timedelta

from deskfind.extract.kinds import Kind, kind_of
from deskfind.query.tree import Filter, Node, any_of

_UNITS = {"": 1, "k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "t": 1 << 40}
_KIND_NAMES = {
    **{kind.name.lower(): kind for kind in Kind},
    **dict.fromkeys(("email", "e-mail", "message"), Kind.MAIL),
    **dict.fromkeys(("image", "photo"), Kind.PICTURE),
    "sheet": Kind.SPREADSHEET,
    "slide": Kind.PRESENTATION,
    "ebook": Kind.BOOK,
    "music": Kind.AUDIO,
    "movie": Kind.VIDEO,
    "source": Kind.CODE,
    "doc": Kind.DOCUMENT,
}
_Range = tuple[float, float]


def make_filter(name: str, value: str) -> Node:
    """The filter for a value. Raises ValueError with advice if the value has no meaning."""
    if name in ("ext", "type"):
        values = filter(None, re.split(r"[\s,;]+", value.lower()))
        choices = [_extension(one) if name == "ext" else _type(one) for one in values]
        if choices:
            return any_of(list(choices))
    elif name in ("name", "dir") and value.strip():
        return Filter(name, value)
    elif name in _RANGES:
        try:
            return Filter(name, value, *_range(value.lower().replace(" ", ""), _RANGES[name]))
        except (ValueError, OverflowError, OSError):
            pass
    raise ValueError(_ADVICE.get(name, "A value is missing."))


def describe_filter(node: Filter) -> str:
    """The filter in plain words."""
    if node.name in _RANGES:
        first, dots, last = node.value.partition("..")
        sign, bound = _split_comparison(node.value)
        if dots:
            sign, bound = (">=", first) if not last else ("<=", last) if not first else ("", "")
        words = _COMPARISONS[node.name]
        return f"{words[sign]} {bound}" if bound else f"{words['']} {first} to {last}"
    return _SAYINGS[node.name].format(node.value)


def _extension(value: str) -> Filter:
    if not (extension := value.lstrip("*").lstrip(".")):
        raise ValueError(_ADVICE["ext"])
    return Filter("ext", extension)


def _type(value: str) -> Filter:
    kind = _KIND_NAMES.get(value, _KIND_NAMES.get(value.removesuffix("s")))
    if kind is not None:
        return Filter("type", kind.name.lower(), kind, kind + 1)
    if kind_of(f"file.{value}") is Kind.OTHER:
        raise ValueError(_ADVICE["type"])
    return _extension(value)


def _split_comparison(value: str) -> tuple[str, str]:
    bound = value.lstrip("<>=")
    return {"=": ""}.get(sign := value[: len(value) - len(bound)], sign), bound


def _range(value: str, span_of: Callable[[str, bool], _Range]) -> _Range:
    first, dots, last = value.partition("..")
    if dots and (first or last):
        low = span_of(first, True)[0] if first else -math.inf
        high = span_of(last, True)[1] if last else math.inf
        if low >= high:
            raise ValueError
        return low, high
    sign, bound = _split_comparison(value)
    low, high = span_of(bound, bool(sign))
    ranges = {
        "": (low, high),
        ">": (high, math.inf),
        ">=": (low, math.inf),
        "<": (-math.inf, low),
        "<=": (-math.inf, high),
    }
    if sign not in ranges:
        raise ValueError
    return ranges[sign]


def _size_span(value: str, is_bound: bool) -> _Range:
    """As a bound a size is exact. Alone, `2mb` is anything from 2 MB up to 3."""
    found = re.fullmatch(r"(\d+(?:\.\d+|,\d{1,2})?)(?:([kmgt])i?)?b?", value)
    if not found:
        raise ValueError
    unit = _UNITS[found[2] or ""]
    size = math.floor(float(found[1].replace(",", ".")) * unit)
    return size, size + (1 if is_bound else unit)


def _date_span(value: str, is_bound: bool) -> _Range:
    """A day, a month or a year, in local time."""
    if value in ("today", "yesterday"):
        value = (date.today() - timedelta(days=value == "yesterday")).isoformat()
    found = re.fullmatch(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?", value)
    if not found:
        raise ValueError
    year, month = int(found[1]), int(found[2] or 1)
    start = datetime(year, month, int(found[3] or 1))
    if found[3]:
        end = start + timedelta(days=1)
    elif found[2]:
        end = datetime(year + month // 12, month % 12 + 1, 1)
    else:
        end = datetime(year + 1, 1, 1)
    return _seconds(start), _seconds(end)


def _seconds(moment: datetime) -> float:
    # Windows knows no local time before 1970, so those days are taken as UTC.
    epoch = datetime(1970, 1, 1)
    return moment.timestamp() if moment.year > 1970 else (moment - epoch).total_seconds()


_RANGES = {"size": _size_span, "date": _date_span}
_ADVICE = {
    "size": "Write a size like size:>2mb or size:10kb..1mb.",
    "date": "Write a date like date:2024, date:>2024-03-01, date:2023-01..2024-06 or date:today.",
    "type": f"The types are: {', '.join(kind.name.lower() for kind in Kind)}.",
    "ext": "Write an extension like ext:pdf.",
}
_SAYINGS = {
    "name": "name contains “{}”",
    "ext": "extension .{}",
    "type": "of type {}",
    "dir": "in the folder “{}”",
}
_COMPARISONS = {
    "size": {
        "": "of size",
        ">": "larger than",
        ">=": "at least",
        "<": "smaller than",
        "<=": "at most",
    },
    "date": {
        "": "dated",
        ">": "dated after",
        ">=": "dated from",
        "<": "dated before",
        "<=": "dated up to",
    },
}
