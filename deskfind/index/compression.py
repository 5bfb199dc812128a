"""Zstandard for small blocks, with one context per thread."""

import threading

import zstandard


class _Contexts(threading.local):
    def __init__(self) -> None:
        self.compressor = zstandard.ZstdCompressor(level=1)
        self.decompressor = zstandard.ZstdDecompressor()


_contexts = _Contexts()


def compress(data: bytes | memoryview) -> bytes:
    """One block, packed."""
    return _contexts.compressor.compress(data)


def decompress(block: bytes | memoryview) -> bytes:
    """What `compress` was given."""
    return _contexts.decompressor.decompress(block)
