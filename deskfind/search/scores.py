"""Adds up a model's parts, working out the costly ones only for hits that they could matter to."""

import threading

import numpy as np

from deskfind.arrays import Array, largest
from deskfind.search.parts import Contribution, Part
from deskfind.search.scoring import Scoring

_FIRST_ROUND = 100
"""So many hits beyond those asked for are settled at once, to set a bar for the rest."""
_ROUNDING = 1 + 1e-9


class Scores:
    """Every score that it gives is exact, and the same in whatever order they are asked for."""

    def __init__(self, scoring: Scoring, parts: list[Contribution]) -> None:
        self._docs = scoring.docs
        self._parts = [part for part in parts if not part.exact]
        self._costly = [part.exact for part in parts if part.exact]
        self._known = scoring.total(self._parts)
        self._room = scoring.total([part for part in parts if part.exact]) if self._costly else None
        """What the costly parts may yet add to each hit; 0 once it is settled."""
        self._settled_places = 0
        self._lock = threading.Lock()

    def of(self, slots: Array) -> Array:
        """The scores of the hits in some slots."""
        self._settle(slots)
        return self._known.take(slots)

    def leading(self, count: int) -> Array:
        """For each hit: its score if it is among the best `count`, and else a lower number."""
        if self._room is not None and count > self._settled_places:
            with self._lock:
                ceilings = self._known + self._room
            first = largest(ceilings, count + _FIRST_ROUND)
            self._settle(first)
            if len(first) < len(ceilings):
                bar = np.partition(self._known.take(first), -count)[-count]
                self._settle((ceilings >= bar / _ROUNDING).nonzero()[0])
            self._settled_places = count
        return self._known

    def add(self, part: Contribution) -> None:
        """Adds a part that is not costly."""
        self._parts.append(part)
        self._known[part.slots] += part.values

    def parts(self, slots: Array) -> list[list[Part]]:
        """The parts of the hits in ascending slots, each hit's largest first."""
        self._settle(slots)
        parts: list[list[Part]] = [[] for _ in range(len(slots))]
        for contribution in self._parts:
            for index, part in contribution.parts(slots):
                parts[index].append(part)
        if len(self._parts) > 1:
            for own in parts:
                own.sort(key=lambda part: -part.value)
        return parts

    def _settle(self, slots: Array) -> None:
        if self._room is None:
            return
        with self._lock:
            if len(slots := np.sort(slots[self._room.take(slots) > 0])):
                docs = self._docs.take(slots)
                for part in [exact(docs) for exact in self._costly]:
                    if len(part.slots):
                        self.add(part._replace(slots=slots.take(part.slots)))
                self._room[slots] = 0
