"""A damaged index file is noticed, and never gives a wrong answer."""

import random

import pytest

from deskfind import Library
from deskfind.errors import DamagedIndexError
from deskfind.search.browsing import Browser

QUERIES = ("w7", '"w1 w2"', "w1* -w3", "name:1", "")


def answers(library):
    rankings = [library.rank(query) for query in QUERIES]
    return [(ranking.hits(), Browser(ranking).facets().kinds) for ranking in rankings]


def test_a_flipped_bit_or_a_cut_gives_the_right_answer_or_an_error(indexed):
    rng = random.Random(0)
    library = indexed(
        {f"{n}.txt": " ".join(f"w{rng.randrange(3000)}" for _ in range(4000)) for n in range(30)}
    )
    expected = answers(library)
    library.close()
    for path in sorted(library.home.segments.iterdir()) * 25:
        sound = path.read_bytes()
        at = rng.randrange(len(sound))
        flipped = sound[:at] + bytes([sound[at] ^ 1 << rng.randrange(8)]) + sound[at + 1 :]
        path.write_bytes(rng.choice([flipped, flipped, sound[:at]]))
        with Library() as reader:
            assert reader.check()
            try:
                assert answers(reader) == expected
            except DamagedIndexError as error:
                assert error.file_name == path.name
        path.write_bytes(sound)
    assert library.check() == []


def test_damage_after_a_search_is_noticed_and_the_next_search_rebuilds(indexed):
    library = indexed({"a.txt": "apple", "b.txt": "pear"})
    assert library.search("apple").total == 1
    (segment,) = library.home.segments.glob("*.segment")
    with segment.open("r+b") as file:
        file.write(b"\xff" * 64)

    with pytest.raises(DamagedIndexError):
        library.rank("apple")
    assert [hit.name for hit in library.search("apple").hits] == ["a.txt"]
    assert library.check() == []
