"""Pictures, on their own or inside documents, read by OCR."""

import io
import math
import warnings
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, BinaryIO

from deskfind.extract.document import State
from deskfind.extract.draft import Draft
from deskfind.extract.limits import ReadError
from deskfind.extract.source import Source

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_PIXELS = 25_000_000
"""Larger images are scaled down to this before OCR."""
_MIN_SIDE = 16
_FORMATS = ("PNG", "JPEG", "GIF", "TIFF", "WEBP", "BMP")


def read_picture(source: Source, draft: Draft) -> None:
    """Reads a picture file, or every page of a TIFF scan."""
    if not (source.ocr and source.ocr.pictures):
        draft.pictures = True
        draft.set_state(State.NAME_ONLY, "It is a picture.")
        return
    _add_frames(source.stream, source, draft, paged=True)
    if not draft.has_text:
        draft.set_state(State.NAME_ONLY, "It is a picture in which OCR found no text.")


def add_pictures(pictures: Iterable[Callable[[], bytes]], source: Source, draft: Draft) -> None:
    """Adds the text of a document's pictures, or notes that they are waiting for OCR."""
    for load in pictures:
        if not (source.ocr and source.ocr.pictures):
            draft.pictures = True
            return
        try:
            _add_frames(io.BytesIO(load()), source, draft, paged=False)
        except (OSError, ValueError, SyntaxError, ReadError):
            # A drawing or a broken picture is no reason to call its document damaged.
            continue


def image_text(image: "Image", source: Source) -> str:
    """What OCR reads in a decoded image."""
    if source.ocr is None or min(image.size) < _MIN_SIDE:
        return ""
    if image.has_transparency_data:
        from PIL import Image

        # Dark text on a transparent ground would otherwise come out black on black.
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    image = image.convert("L")
    if (pixels := image.width * image.height) > MAX_PIXELS:
        image = image.reduce(math.ceil(math.sqrt(pixels / MAX_PIXELS)))
    source.tick()
    return source.ocr.text(b"P5 %d %d 255\n" % image.size + image.tobytes())


def _add_frames(stream: BinaryIO, source: Source, draft: Draft, *, paged: bool) -> None:
    from PIL import Image, ImageOps, ImageSequence

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about odd metadata and large sizes
        try:
            picture = Image.open(stream, formats=_FORMATS)
        except Image.DecompressionBombError as error:
            raise ReadError(State.PAST_LIMIT, "It has too many pixels to read.") from error
        with picture:
            picture.draft("L", picture.size)
            is_scan = picture.format == "TIFF"
            for frame in ImageSequence.Iterator(picture) if is_scan else [picture]:
                if is_scan and paged:
                    draft.start_page()
                draft.add(image_text(ImageOps.exif_transpose(frame), source))
