"""A child process that draws PDF pages and pictures, and copies members. It imports no Qt."""

import io
import math
import os
import pickle
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from deskfind import processes
from deskfind.errors import DeskfindError

if TYPE_CHECKING:
    from pypdfium2 import PdfDocument, PdfPage

    from deskfind.search.records import Hit

_MOST_PIXELS = 12_000_000
_GRID = 100_000
_PICTURE_FORMATS = ("PNG", "JPEG", "GIF", "TIFF", "WEBP", "BMP", "ICO", "AVIF", "PSD")


class Box(NamedTuple):
    """Where a match is, in shares of the page's width and height."""

    left: float
    top: float
    width: float
    height: float
    word: int
    number: int


class Drawing(NamedTuple):
    """Pixels as RGBA, row by row."""

    width: int
    height: int
    pixels: bytes
    boxes: tuple[Box, ...] = ()


class Draw(NamedTuple):
    """Asks for a picture no wider than `width`, or with `page` for that page of a PDF."""

    path: str
    locator: tuple[int, ...]
    width: int
    page: int = 0
    text: str = ""
    """The page's indexed text."""
    marks: Sequence[tuple[int, int, int, int]] = ()
    """The matches in it: start, end, word and number."""

    def run(self) -> Drawing:
        """Does the drawing."""
        return _draw_page(self) if self.page else _draw_picture(self)


class Copy(NamedTuple):
    """Asks for the path of a temporary copy of a member."""

    home: str
    hit: "Hit"

    def run(self) -> str:
        """Makes the copy."""
        from deskfind import Library

        with Library(self.home) as library:
            return library.file_of(self.hit)


def main(arguments: list[str]) -> None:
    """Answers pickled requests until its input ends."""
    processes.die_with_parent()
    with open(0, "rb") as requests, open(os.dup(1), "wb") as answers:
        os.dup2(2, 1)  # A library that prints must not write into the answers.
        while requests.peek(1):
            request = pickle.load(requests)
            try:
                answer = request.run()
            except Exception as error:
                answer = DeskfindError(str(error))
            pickle.dump(answer, answers)
            answers.flush()


def _content(path: str, locator: tuple[int, ...]) -> BinaryIO:
    from deskfind.indexer.listing import is_placeholder

    if is_placeholder(os.stat(path)):
        raise DeskfindError("It is stored online only.")
    # Read in whole only if it is a member; a file is read as far as it is needed.
    file = open(path, "rb")  # noqa: SIM115
    if not locator:
        return file
    from deskfind.extract.reader import copy_member

    with file:
        copy_member(os.path.basename(path), file, locator, member := io.BytesIO())
    member.seek(0)
    return member


@lru_cache(maxsize=1)
def _document(path: str, locator: tuple[int, ...], version: tuple[int, int]) -> "PdfDocument":
    import pypdfium2

    document = pypdfium2.PdfDocument(_content(path, locator), autoclose=True)
    document.init_forms()
    return document


def _draw_page(request: Draw) -> Drawing:
    status = os.stat(request.path)
    version = status.st_mtime_ns, status.st_ctime_ns
    page = _document(request.path, request.locator, version)[request.page - 1]
    width, height = page.get_size()
    scale = min(request.width / width, math.sqrt(_MOST_PIXELS / (width * height)))
    bitmap = page.render(scale=scale, rev_byteorder=True, prefer_bgrx=True)
    boxes = _boxes(page, request) if request.marks else ()
    pixels = bitmap.to_pil().convert("RGBA").tobytes()
    return Drawing(bitmap.width, bitmap.height, pixels, boxes)


def _boxes(page: "PdfPage", request: Draw) -> tuple[Box, ...]:
    """A match in a comment, a form or text read by OCR has no box."""
    from pypdfium2 import PdfPosConv

    from deskfind.extract.pdf import char_index, page_text

    textpage, boxes = page.get_textpage(), []
    text, to_grid = page_text(textpage), PdfPosConv(page, (0, 0, _GRID, _GRID, 0)).to_bitmap
    lead = len(text) - len(text.lstrip())
    for start, end, word, number in request.marks:
        if text[lead + start : lead + end] != request.text[start:end]:
            continue
        first, last = (char_index(textpage, lead + offset) for offset in (start, end - 1))
        for index in range(textpage.count_rects(first, last - first + 1) if first >= 0 else 0):
            left, bottom, right, top = textpage.get_rect(index)
            xs, ys = map(sorted, zip(to_grid(left, top), to_grid(right, bottom), strict=True))
            x, y, width, height = (n / _GRID for n in (xs[0], ys[0], xs[1] - xs[0], ys[1] - ys[0]))
            boxes.append(Box(x, y, width, height, word, number))
    return tuple(boxes)


def _draw_picture(request: Draw) -> Drawing:
    from PIL import Image, ImageOps, UnidentifiedImageError

    bounds = request.width, _MOST_PIXELS // request.width
    try:
        with _content(request.path, request.locator) as file:
            opened = Image.open(file, formats=_PICTURE_FORMATS)
            opened.draft("RGB", (request.width, request.width))
            picture = ImageOps.exif_transpose(opened).convert("RGBA")
    except UnidentifiedImageError:
        raise DeskfindError("It is damaged, or in a format that deskfind does not draw.") from None
    picture.thumbnail(bounds)
    return Drawing(picture.width, picture.height, picture.tobytes())
