"""A searcher that is too simple to be wrong, and random documents and queries to give it.

Each query is made as a pair: its text, and a function that says whether a document matches.
"""

import fnmatch
import math
from collections import namedtuple
from datetime import datetime
from itertools import permutations, product

import Stemmer
from rapidfuzz.distance import OSA

WORDS = [
    "cat",
    "cats",
    "dog",
    "dogs",
    "run",
    "runs",
    "running",
    "fish",
    "fist",
    "bird",
    "tree",
    "sun",
    "the",
    "of",
    "zebra",
]
FOLDERS = ("", "bird/", "bird/misc/", "other/")
stem = Stemmer.Stemmer("english").stemWord

Doc = namedtuple("Doc", "path words title size date")
Query = namedtuple("Query", "text matches scored")
Leaf = namedtuple("Leaf", "text spans")


def fields(doc):
    folder, _, name = doc.path.rpartition("/")
    return [doc.words, name.split("."), doc.title, folder.split("/")]


def word_leaf(text, accepts):
    return Leaf(text, lambda words: [(i, i + 1) for i, word in enumerate(words) if accepts(word)])


def plain_leaf(word):
    return word_leaf(word, lambda other: stem(other) == stem(word))


def random_leaf(rng):
    word, sort = rng.choice(WORDS), rng.randrange(6)
    if sort == 0:
        phrase = rng.choices(WORDS, k=rng.randint(1, 3))
        size = len(phrase)
        return Leaf(
            '"{}"'.format(" ".join(phrase)),
            lambda words: [
                (i, i + size) for i in range(len(words)) if words[i : i + size] == phrase
            ],
        )
    if sort == 1:
        pattern = rng.choice(["ca*", "*ish", "r?n", "*un*", "f?s?*", "d*s", "?at"])
        return word_leaf(pattern, lambda other: fnmatch.fnmatch(other, pattern))
    return plain_leaf(word)


def scattered(leaves, distance):
    def spans(words):
        found = set()
        for chosen in product(*(leaf.spans(words) for leaf in leaves)):
            for order in permutations(chosen):
                gaps = [b[0] - a[1] for a, b in zip(order, order[1:], strict=False)]  # noqa: RUF007
                if min(gaps) >= 0 and sum(gaps) <= distance:
                    found.update(chosen)
        return sorted(found)

    return spans


def random_near(rng):
    distance = rng.randrange(4)
    if rng.random() < 0.4:
        words = rng.choices(WORDS[:7], k=rng.randint(2, 3))
        leaves = [word_leaf(word, word.__eq__) for word in words]
        return Leaf('"{}"~{}'.format(" ".join(words), distance), scattered(leaves, distance))
    left, one, other = (random_leaf(rng) for _ in range(3))
    right = rng.choice(
        [one, Leaf(f"({one.text} OR {other.text})", lambda w: one.spans(w) + other.spans(w))]
    )
    text = f"{left.text} {rng.choice(['NEAR', 'w'])}/{distance} {right.text}"
    return Leaf(text, scattered([left, right], distance))


def random_filter(rng):
    year, size = rng.randint(2020, 2023), rng.randrange(150)
    return rng.choice(
        [
            ("ext:txt", lambda d: d.path.endswith(".txt")),
            ("type:web", lambda d: d.path.endswith(".html")),
            ("dir:bird", lambda d: d.path.startswith("bird/")),
            ("dir:misc", lambda d: "/misc/" in d.path),
            ("name:1.", lambda d: "1." in d.path),
            ("title:cat", lambda d: "cat" in map(stem, d.title)),
            (f"size:>{size}", lambda d: d.size > size),
            (f"size:{size}..{size + 60}", lambda d: size <= d.size <= size + 60),
            (f"date:{year}", lambda d: datetime.fromtimestamp(d.date).year == year),
            (f"date:<={year}-06", lambda d: d.date < datetime(year, 7, 1).timestamp()),
        ]
    )


def anywhere(leaf):
    return lambda doc: any(leaf.spans(words) for words in fields(doc))


def random_query(rng, depth=3):
    """`scored` lists each leaf with its weight and sign, or is None if BM25 is not all there is."""
    sort = rng.randrange(12 if depth else 6)
    if sort < 3:
        leaf, weight = random_leaf(rng), rng.choice([1, 1, 3])
        return Query(leaf.text + "^3" * (weight == 3), anywhere(leaf), [(leaf, weight, True)])
    if sort == 3:
        leaf = random_near(rng)
        return Query(f"({leaf.text})", anywhere(leaf), [(leaf, 1, True)])
    if sort == 4:
        text, matches = random_filter(rng)
        # The pair keeps a repeat of ext: or type: from meaning either.
        return Query(f"({text} AND {text})", matches, [])
    if sort == 5:
        word, typos = rng.choice(["fish", "tere", "zerba", "runing"]), rng.randint(1, 2)
        leaf = word_leaf(
            "", lambda other: OSA.distance(other, word) <= typos or stem(other) == stem(word)
        )
        return Query(f"{word}~{typos}", anywhere(leaf), None)
    a, b = random_query(rng, depth - 1), random_query(rng, depth - 1)
    if sort == 6:
        flipped = a.scored and [(leaf, weight, not sign) for leaf, weight, sign in a.scored]
        return Query(
            f"({rng.choice(['NOT ', '-', '!'])}{a.text})", lambda d: not a.matches(d), flipped
        )
    scored = None if None in (a.scored, b.scored) else a.scored + b.scored
    if sort < 9:
        text = f"({a.text} {rng.choice(['OR', '|', '||'])} {b.text})"
        return Query(text, lambda d: a.matches(d) or b.matches(d), scored)
    text = f"({a.text} {rng.choice(['AND ', '&& ', '', '+'])}{b.text})"
    return Query(text, lambda d: a.matches(d) and b.matches(d), scored)


def bm25(docs, scored, k1, b):
    """The score of every document, by path."""
    bodies = [doc for doc in docs if doc.words]
    average = sum(len(doc.words) for doc in bodies) / max(len(bodies), 1)
    scores = dict.fromkeys((doc.path for doc in docs), 0.0)
    for leaf, weight, is_positive in scored:
        counts = {doc.path: len({start for start, _ in leaf.spans(doc.words)}) for doc in bodies}
        holders = sum(map(bool, counts.values()))
        idf = math.log(1 + (len(bodies) - holders + 0.5) / (holders + 0.5))
        for doc in bodies:
            if is_positive and (tf := counts[doc.path]):
                norm = k1 * (1 - b + b * len(doc.words) / average)
                scores[doc.path] += weight * idf * tf * (k1 + 1) / (tf + norm)
    return scores
