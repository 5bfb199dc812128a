"""A worker process: takes pickled jobs on its input, and answers each on its output."""

import gc
import mmap
import os
import pickle
import queue
import struct
import tempfile
import threading
from typing import BinaryIO

from deskfind import processes
from deskfind.indexer.jobs import Context, Job

PULSE = struct.Struct("qqq")
"""The index of the file being read, a count of signs of life, and the worker's process id."""


class _SharedPulse:
    """Written to a mapped file, which costs no system call and outlives a crash."""

    def __init__(self, path: str) -> None:
        with open(path, "r+b") as file:
            self._memory = mmap.mmap(file.fileno(), PULSE.size)
        self._ticks, self._pid = 0, os.getpid()
        self.begin(-1)

    def begin(self, index: int) -> None:
        self._index = index
        self.tick()

    def tick(self) -> None:
        self._ticks += 1
        PULSE.pack_into(self._memory, 0, self._index, self._ticks, self._pid)


def main(arguments: list[str]) -> None:
    """Serves jobs until the input ends."""
    processes.yield_to_user()
    processes.die_with_parent()
    answers = open(os.dup(1), "wb")  # noqa: SIM115
    os.dup2(2, 1)  # A library that prints must not write into the answers.
    tempfile.tempdir = os.path.dirname(arguments[0])
    pulse = _SharedPulse(arguments[0])
    jobs: queue.SimpleQueue[tuple[Job, Context]] = queue.SimpleQueue()
    threading.Thread(target=_receive, args=(processes.take_input(), jobs), daemon=True).start()
    gc.set_threshold(50_000)
    while True:
        job, context = jobs.get()
        try:
            answer = pickle.dumps(job.run(context, pulse))
        except Exception as error:
            pulse.begin(-1)
            answer = pickle.dumps(error)
        answers.write(answer)
        answers.flush()


def _receive(source: BinaryIO, jobs: queue.SimpleQueue[tuple[Job, Context]]) -> None:
    try:
        while True:
            jobs.put(pickle.load(source))
    finally:
        processes.leave()
