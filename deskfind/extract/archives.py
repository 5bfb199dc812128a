"""Tar archives, and gz, bz2 and xz compression."""

import bz2
import gzip
import io
import lzma
import tarfile
from collections.abc import Iterator
from functools import partial
from typing import IO, cast

from deskfind.extract.draft import Draft
from deskfind.extract.kinds import extension_of
from deskfind.extract.source import Member, Readable, Source

_INNER_EXTENSIONS = {
    **dict.fromkeys(("gz", "bz2", "xz"), ""),
    **dict.fromkeys(("tgz", "tbz", "tbz2", "txz"), ".tar"),
}


def decompress(source: Source) -> tuple[str, io.BufferedIOBase]:
    """The name and stream of the file that a compressed file holds."""
    name, stream = source.name, source.stream
    if (inner := _INNER_EXTENSIONS.get(extension_of(name))) is not None:
        name = name.rpartition(".")[0] + inner
    first = stream.read(1)
    stream.seek(0)
    if first == b"B":
        return name, bz2.BZ2File(stream)
    if first == b"\xfd":
        return name, lzma.LZMAFile(stream)
    return name, gzip.GzipFile(fileobj=stream, mode="rb")


def read_tar(source: Source, draft: Draft, unpacked: Readable | None = None) -> Iterator[Member]:
    """Yields the regular files of a tar archive, in one pass if it is being decompressed."""
    with (
        tarfile.open(fileobj=cast(IO[bytes], unpacked), mode="r|", encoding="utf-8")
        if unpacked
        else tarfile.open(fileobj=source.stream, mode="r:", encoding="utf-8")
    ) as archive:
        while info := archive.next():
            # The library would keep a record of every member.
            archive.members.clear()  # type: ignore[attr-defined]
            if info.isfile():
                name = info.name.removeprefix("./")
                yield Member(name, partial(_open, archive, info), info.size, float(info.mtime))


def _open(archive: tarfile.TarFile, info: tarfile.TarInfo) -> Readable:
    return archive.extractfile(info) or io.BytesIO()
