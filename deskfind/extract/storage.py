"""OLE compound files, the small file system inside older Office files and Outlook mails."""

import struct
from collections.abc import Mapping
from typing import Any, BinaryIO, TypeAlias

import olefile

Storage: TypeAlias = Mapping[str, "bytes | Storage"]
"""Streams and further storages by name."""

MAGIC = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"

_SECTOR = 512
_MINI_SECTOR = 64
_MINI_LIMIT = 4096
_LINKS = _SECTOR // 4
_IN_HEADER = 109
_FREE, _END, _TABLE, _INDEX = -1, -2, -3, -4


def unpack(stream: BinaryIO) -> Storage:
    """All the content of a compound file."""
    root: dict[str, Any] = {}
    with olefile.OleFileIO(stream) as file:
        for *folders, name in file.listdir():
            storage = root
            for folder in folders:
                storage = storage.setdefault(folder, {})
            storage[name] = file.openstream([*folders, name]).read()
    return root


def stream_of(storage: Storage, name: str) -> bytes:
    """A stream's bytes; empty if there is none."""
    found = storage.get(name)
    return found if isinstance(found, bytes) else b""


def storages_of(storage: Storage, prefix: str = "") -> list[Storage]:
    """The storages directly inside, whose names start with `prefix`, in name order."""
    found = [storage[name] for name in sorted(storage) if name.startswith(prefix)]
    return [each for each in found if not isinstance(each, bytes)]


class _Sectors:
    """Data in sectors, and for each sector the number of the next."""

    def __init__(self, size: int) -> None:
        self._size = size
        self.data = bytearray()
        self.links: list[int] = []

    def add(self, data: bytes | bytearray) -> int:
        if not data:
            return _END
        first = len(self.links)
        self.data += data + bytes(-len(data) % self._size)
        self.links += [*range(first + 1, len(self.data) // self._size), _END]
        return first


def pack(root: Storage) -> bytes:
    """A compound file with this content, so that an embedded document can stand alone."""
    large, small = _Sectors(_SECTOR), _Sectors(_MINI_SECTOR)
    entries = [b""]

    def add_entries(items: list[tuple[str, "bytes | Storage"]]) -> int:
        """Adds sorted siblings as a balanced tree, and returns the number of its root."""
        if not items:
            return _FREE
        middle = len(items) // 2
        name, content = items[middle]
        siblings = add_entries(items[:middle]), add_entries(items[middle + 1 :])
        if isinstance(content, bytes):
            first = (small if len(content) < _MINI_LIMIT else large).add(content)
            entries.append(_entry(name, 2, (*siblings, _FREE), first, len(content)))
        else:
            entries.append(_entry(name, 1, (*siblings, add_entries(_sorted(content))), 0, 0))
        return len(entries) - 1

    tree = (_FREE, _FREE, add_entries(_sorted(root)))
    entries[0] = _entry("Root Entry", 5, tree, large.add(small.data), len(small.data))
    mini_table = _numbers(small.links, _LINKS)
    mini_first, directory = large.add(mini_table), large.add(b"".join(entries))

    # The table of links must also cover its own sectors and those of the index to them.
    used, tables, indexes = len(large.links), 0, 0
    while tables * _LINKS < used + tables + indexes:
        tables += 1
        indexes = -(-max(0, tables - _IN_HEADER) // (_LINKS - 1))
    places = list(range(used, used + tables))
    large.data += _numbers(large.links + [_TABLE] * tables + [_INDEX] * indexes, _LINKS)
    for index in range(indexes):
        listed = places[_IN_HEADER + index * (_LINKS - 1) :][: _LINKS - 1]
        following = used + tables + index + 1 if index + 1 < indexes else _END
        large.data += _numbers(listed, _LINKS - 1) + struct.pack("<i", following)
    header = struct.pack(
        "<8s16x5H10x2i4x5i",
        *(MAGIC, 0x3E, 3, 0xFFFE, 9, 6, tables, directory, _MINI_LIMIT),
        *(mini_first, len(mini_table) // _SECTOR, used + tables if indexes else _END, indexes),
    )
    return header + _numbers(places[:_IN_HEADER], _IN_HEADER) + large.data


def _sorted(storage: Storage) -> list[tuple[str, "bytes | Storage"]]:
    return sorted(storage.items(), key=lambda item: (len(item[0]), item[0].upper()))


def _entry(name: str, type: int, tree: tuple[int, int, int], first: int, size: int) -> bytes:
    encoded = name.encode("utf-16-le")
    return struct.pack("<64sHBB3i36xiQ", encoded, len(encoded) + 2, type, 1, *tree, first, size)


def _numbers(numbers: list[int], multiple: int) -> bytes:
    padded = numbers + [_FREE] * (-len(numbers) % multiple)
    return struct.pack(f"<{len(padded)}i", *padded)
