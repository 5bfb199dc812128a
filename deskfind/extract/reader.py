"""Reads a file of any format, and the members inside it, into documents."""

import errno
import functools
import importlib
import io
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any, BinaryIO

from deskfind.extract import formats
from deskfind.extract.document import Document, State
from deskfind.extract.draft import Draft, one_line
from deskfind.extract.formats import HEAD, Format, identify
from deskfind.extract.kinds import Kind, kind_of
from deskfind.extract.limits import MAX_DEPTH, MEMBER_COST, Budget, ReadError, unknown_format
from deskfind.extract.skipped import skip_rule
from deskfind.extract.source import BLOCK, Member, Source
from deskfind.extract.unpacking import Unpacked, spool

if TYPE_CHECKING:
    from deskfind.extract.ocr import Ocr

_Members = Generator[Member, None, None]


def _no_tick() -> None:
    """The sign of life when nobody is watching."""


def is_readable(name: str, head: bytes, pictures: bool) -> bool:
    """Whether there may be anything to read, from the name and the first 8192 bytes."""
    found = identify(name, head)
    return found is not None and (pictures or found is not formats.PICTURE)


def read(
    name: str,
    stream: BinaryIO,
    ocr: "Ocr | None" = None,
    *,
    tick: Callable[[], None] = _no_tick,
) -> Iterator[Document]:
    """One document for each member, innermost first, and last one for the file itself.

    Bad content never raises: it becomes the state of the document that holds it. An OSError
    from the disk does.
    """
    draft = Draft(kind_of(name))
    try:
        source = _source(name, stream, ocr, tick)
        if members := _start(source, identify(name, _head(stream)), draft):
            yield from _read_members(members, source, draft, (), ())
    except BaseException as error:
        _record(error, draft)
    yield draft.finish()


def copy_member(name: str, stream: BinaryIO, locator: tuple[int, ...], out: BinaryIO) -> None:
    """Writes the bytes of the member at `locator`. Raises LookupError if there is none."""
    with ExitStack() as stack:
        try:
            source = _source(name, stream, None, _no_tick)
            found = identify(name, _head(stream))
            for ordinal in locator[:-1]:
                member = _find(source, found, ordinal, stack)
                source, found = stack.enter_context(_opened(member, source))
            unpacked = Unpacked(_find(source, found, locator[-1], stack).open(), source)
            while block := unpacked.read(BLOCK):
                out.write(block)
        except BaseException as error:
            if not _is_bad_content(error):
                raise
            raise LookupError(f"{name} no longer holds this member") from error


def _find(source: Source, found: Format | None, ordinal: int, stack: ExitStack) -> Member:
    if members := _start(source, found, Draft(Kind.OTHER)):
        for position, member in enumerate(stack.enter_context(closing(members))):
            if position == ordinal:
                return member
    raise IndexError(ordinal)


def _source(name: str, stream: BinaryIO, ocr: "Ocr | None", tick: Callable[[], None]) -> Source:
    size = stream.seek(0, io.SEEK_END)
    return Source(name, stream, size, ocr, tick, Budget(size))


def _head(stream: BinaryIO) -> bytes:
    stream.seek(0)
    head = stream.read(HEAD)
    stream.seek(0)
    return head


@functools.cache
def _load(reader: str) -> Any:
    module, function = reader.split(".")
    return getattr(importlib.import_module(f"{__package__}.{module}"), function)


def _start(source: Source, found: Format | None, draft: Draft) -> _Members | None:
    """Runs a format's reader. That of a container reads as its members are taken."""
    if found is None:
        raise unknown_format()
    if found is formats.COMPRESSED:
        return _decompressed(source, draft)
    # A CSV file is text and an SVG file is XML, but people know them by what the name says.
    if not draft.kind or (found.magic and found.kind):
        draft.kind = found.kind
    members: _Members | None = _load(found.reader)(source, draft)
    return members


def _decompressed(source: Source, draft: Draft) -> _Members:
    """Reads a gz, bz2 or xz file as the file that it holds."""
    name, stream = _load(formats.COMPRESSED.reader)(source)
    with stream:
        unpacked = Unpacked(stream, source)
        found = identify(name, unpacked.peek(HEAD))
        if found is formats.COMPRESSED:
            # A file can be made to unpack to itself, so a second layer counts as a level.
            yield Member(name, lambda: unpacked)
        elif found is formats.TAR:
            draft.kind = Kind.ARCHIVE
            yield from _load(found.reader)(source, draft, unpacked)
        elif found is None:
            raise unknown_format()
        else:
            draft.kind = kind_of(name)
            with spool(unpacked) as (copy, size):
                inner = replace(source, name=name, stream=copy, size=size)
                yield from _start(inner, found, draft) or ()


def _read_members(
    members: _Members,
    source: Source,
    outer: Draft,
    inside: tuple[str, ...],
    locator: tuple[int, ...],
) -> Iterator[Document]:
    with closing(members):
        for ordinal, member in enumerate(members):
            if len(inside) == MAX_DEPTH:
                reason = f"The files in it are nested more than {MAX_DEPTH} levels deep."
                raise ReadError(State.PAST_LIMIT, reason)
            if member.is_message or not _is_skipped(member.name):
                name = one_line(member.name) or "unnamed"
                if member.date is None:
                    # An attachment is as old as its mail, however lately the file was saved.
                    member.date = outer.date
                yield from _read_member(member, source, (*inside, name), (*locator, ordinal))
            source.tick()
            source.budget.spend(MEMBER_COST)


def _read_member(
    member: Member, container: Source, inside: tuple[str, ...], locator: tuple[int, ...]
) -> Iterator[Document]:
    draft = Draft(Kind.MAIL if member.is_message else kind_of(member.name))
    draft.date = member.date
    size = member.size
    try:
        with _opened(member, container) as (source, found):
            size = size or source.size
            if members := _start(source, found, draft):
                yield from _read_members(members, source, draft, inside, locator)
    except BaseException as error:
        _record(error, draft)
    yield draft.finish(inside, locator, size)


@contextmanager
def _opened(member: Member, container: Source) -> Iterator[tuple[Source, Format | None]]:
    """A member as a source of its own. One with nothing to read is not unpacked past its head."""
    name = member.name.rpartition("/")[2]
    unpacked = Unpacked(member.open(), container)
    head = unpacked.peek(HEAD)
    found = formats.MAIL if member.is_message else identify(name, head)
    ocr = container.ocr
    wanted = found is not None and (found is not formats.PICTURE or (ocr and ocr.pictures))
    with spool(unpacked if wanted else io.BytesIO(head)) as (stream, size):
        yield Source(name, stream, size, ocr, container.tick, container.budget), found


def _is_skipped(path: str) -> bool:
    *folders, name = path.split("/")
    return skip_rule(name, False) is not None or any(
        skip_rule(folder, True) for folder in folders if folder not in (".", "..")
    )


def _is_bad_content(error: BaseException) -> bool:
    """False for a fault of the disk or the installation, and for a request to stop."""
    if isinstance(error, OSError):
        # Decompressors raise OSError without a number, and a bad offset makes a seek invalid.
        return error.errno in (None, errno.EINVAL)
    # A panic in a Rust library arrives as a BaseException.
    return isinstance(error, Exception) or type(error).__name__ == "PanicException"


def _record(error: BaseException, draft: Draft) -> None:
    """Turns a reader's failure into the document's state."""
    if not _is_bad_content(error):
        raise error
    if isinstance(error, ReadError):
        draft.set_state(error.state, error.reason)
    elif isinstance(error, MemoryError):
        draft.set_state(State.PAST_LIMIT, "Reading it takes more memory than is allowed.")
    elif isinstance(error, ImportError):
        draft.set_state(State.UNREADABLE, f"The library for its format did not load: {error}.")
    else:
        draft.set_state(State.DAMAGED, "It is cut short, corrupt or not what its name says.")
