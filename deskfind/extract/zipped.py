"""Zip files: archives, and the documents that are stored as one."""

import stat
import time
from collections.abc import Iterator
from functools import partial
from zipfile import ZipFile, ZipInfo

from deskfind.extract.decoding import decode
from deskfind.extract.draft import Draft
from deskfind.extract.kinds import Kind
from deskfind.extract.limits import needs_password, unknown_compression, unknown_format
from deskfind.extract.source import Member, Readable, Source

_ENCRYPTED = 0x1
_UTF8_NAME = 0x800
_OFFICE_FOLDERS = ("word/", "xl/", "ppt/")


def read_zip(source: Source, draft: Draft) -> Iterator[Member]:
    """Tells by its parts whether a zip file is a document, and otherwise yields its members."""
    with ZipFile(source.stream) as archive:
        source.budget.check(sum(info.file_size for info in archive.infolist()))
        names = {name.replace("\\", "/").lower() for name in archive.namelist()}
        if "xl/workbook.bin" in names:
            raise unknown_format()
        if "_rels/.rels" in names and any(name.startswith(_OFFICE_FOLDERS) for name in names):
            from deskfind.extract import ooxml, package

            yield from ooxml.read_ooxml(package.Package(archive, source), draft)
        elif "meta-inf/container.xml" in names and any(name.endswith(".opf") for name in names):
            from deskfind.extract import epub, package

            epub.read_epub(package.Package(archive, source), draft)
        elif "mimetype" in names and names & {"content.xml", "encrypted-package"}:
            from deskfind.extract import opendocument, package

            yield from opendocument.read_opendocument(package.Package(archive, source), draft)
        else:
            draft.kind = Kind.ARCHIVE
            yield from _members(archive)


def _members(archive: ZipFile) -> Iterator[Member]:
    for info in archive.infolist():
        if not info.is_dir() and not stat.S_ISLNK(info.external_attr >> 16):
            yield Member(_name(info), partial(_open, archive, info), info.file_size, _date(info))
    if any(info.flag_bits & _ENCRYPTED for info in archive.infolist()):
        raise needs_password()


def _open(archive: ZipFile, info: ZipInfo) -> Readable:
    if info.flag_bits & _ENCRYPTED:
        raise needs_password()
    try:
        return archive.open(info)
    except NotImplementedError as error:
        raise unknown_compression() from error


def _name(info: ZipInfo) -> str:
    name = info.filename.replace("\\", "/")
    if info.flag_bits & _UTF8_NAME or name.isascii():
        return name
    # macOS writes UTF-8 without saying so.
    return decode(info.orig_filename.encode("cp437"), "cp437").replace("\\", "/")


def _date(info: ZipInfo) -> float | None:
    try:
        return time.mktime((*info.date_time, 0, 0, -1))
    except (OverflowError, ValueError):
        return None
