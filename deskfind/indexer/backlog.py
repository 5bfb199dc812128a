"""The files that wait to be read, most recently changed first."""

import heapq
import math
import time

from deskfind.indexer.listing import Found

_FILE_COST = 1024
"""Opening and listing a file takes about as long as reading this many bytes."""
_LARGEST_BATCH = 24 << 20
_SMALLEST_BATCH = 1 << 20
_LARGE = 2 << 20
"""Among files of one age the costliest go first, so that none is left to hold up the end."""
_PDF_FACTOR = 4
"""A PDF takes about this many times as long as text of its size."""


def cost(file: Found) -> int:
    """Roughly how long a file takes to read, in bytes of text."""
    size = file[3] * _PDF_FACTOR if file[0].endswith((".pdf", ".PDF")) else file[3]
    return min(size, _LARGEST_BATCH) + _FILE_COST


class Backlog:
    """Files of about one age keep the order of their paths, as neighbours share their words."""

    def __init__(self) -> None:
        self._turns: dict[int, dict[str, Found]] = {}
        self._heap: list[int] = []
        self._now = time.time()
        self.count = 0
        self.cost = 0

    def add(self, files: list[Found]) -> None:
        """Queues files. One that is queued already, and has not changed since, is queued once."""
        for file in files:
            age, own = int(math.log2(max(self._now - file[4], 60))), cost(file)
            turn = 8 * age - (own // _LARGE).bit_length()
            if turn not in self._turns:
                self._turns[turn] = {}
                heapq.heappush(self._heap, turn)
            if self._turns[turn].setdefault(file[0], file) is file:
                self.count += 1
                self.cost += own

    def take(self, workers: int) -> list[Found]:
        """The next batch; smaller towards the end, so that all workers finish together."""
        budget = min(max(self.cost // (workers + 1), _SMALLEST_BATCH), _LARGEST_BATCH)
        batch: list[Found] = []
        while self._heap and budget > 0:
            waiting = self._turns[self._heap[0]]
            while waiting and budget > 0:
                batch.append(waiting.popitem()[1])
                budget -= cost(batch[-1])
            if not waiting:
                del self._turns[heapq.heappop(self._heap)]
        self.count -= len(batch)
        self.cost -= sum(map(cost, batch))
        return batch
