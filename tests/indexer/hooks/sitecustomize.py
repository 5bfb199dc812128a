"""Runs first in each child process of a test: logs what workers read, and stages bad readers."""

import ctypes
import os
import sys
import time


def log(kind, name):
    with open(os.path.join(os.environ["SPY_FOLDER"], kind), "ab") as file:
        file.write(os.fsencode(name) + b"\0")


def misbehave(name, ocr):
    if name.startswith("crash") or (ocr and name.startswith("ocr-crash")):
        os._exit(139)
    if name.startswith("hang"):
        time.sleep(600)
    if name.startswith("freeze"):
        ctypes.PyDLL(None).sleep(600)  # C code that keeps the interpreter's lock.
    if name.startswith("swell"):
        ballast = b"x" * (400 << 20)
        time.sleep(600 + len(ballast) % 2)


def install():
    from deskfind.indexer import reading

    real_read, real_is_readable = reading.read, reading.is_readable

    def is_readable(name, *rest):
        log("opened", name)
        return real_is_readable(name, *rest)

    def read(name, stream, ocr, **options):
        log("parsed", name)
        misbehave(name, ocr)
        return real_read(name, stream, ocr, **options)

    reading.read, reading.is_readable = read, is_readable


if "indexer.worker" in sys.orig_argv:
    if os.path.exists(os.path.join(os.environ["SPY_FOLDER"], "no workers")):
        os._exit(1)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    install()
