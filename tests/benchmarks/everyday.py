"""Each operator and model, a rescan, the command line, the window and the idle indexer."""

import json
import os
import subprocess
import sys
from statistics import median

from deskfind import Library
from deskfind.search.browsing import Browser
from deskfind.search.options import Options
from tests.benchmarks.measuring import DESKFIND, process_times, show, timed, word_pairs

_FORMS = {
    "word": "{0}",
    "two words": "{0} {1}",
    "OR": "{0} OR {1}",
    "NOT": "{0} -{1}",
    "phrase": '"{0} {1}"',
    "NEAR/5": "{0} NEAR/5 {1}",
    "compound": "{0}_{1}",
    "prefix*": "{0:.4}*",
    "*suffix": "*{0}",
    "typo~": "{0}~",
    "title:": "title:{0}",
    "name:": "name:{0:.3}",
    "ext: size: date:": "{0} ext:txt size:>1kb date:>2000",
    "dir:": "{0} -dir:{1}",
}
_WORST = ("*e*", '"of the"', "NOT x")


def operators(folder, home):
    """Top 20 with snippets. Each is set beside a plain word, timed in the same run."""
    with Library(home) as library:
        pairs = word_pairs(library, 500)
        timed(library.search, [" ".join(pair) for pair in pairs[100:140]])
        word = median(timed(library.search, [pair[1] for pair in pairs[:40]])) * 1e3

        def report(label, action, inputs):
            show(label, median(timed(action, inputs)) * 1e3, "ms", "one word", word)

        for label, form in _FORMS.items():
            report(label, library.search, [form.format(*pair) for pair in pairs[:20]])
        many = " OR ".join(list(dict.fromkeys(w for pair in pairs for w in pair))[:500])
        for label, query in (*zip(_WORST, _WORST, strict=True), ("OR of 500 words", many)):
            report(label, library.search, [query] * 3)
        queries = [" ".join(pair) for pair in pairs[40:60]]
        report("cosine, first query", lambda q: library.search(q, model="cosine"), queries[:1])
        for model in ("standard", "bm25", "tfidf", "cosine", "boolean"):
            report(f"two words by {model}", lambda q, m=model: library.search(q, model=m), queries)
        prefixes = list({pair[0][:2] for pair in pairs})[:20]
        report("two letters while typing", lambda q: library.search(q, unfinished=True), prefixes)
        for sort in ("date", "name", "size"):
            report(
                f"all files by {sort}",
                lambda s: Browser(library.rank("", Options(sort=s))).rows(0, 20),
                [sort] * 3,
            )
        report("filter counts of all files", lambda q: Browser(library.rank(q)).facets(), [""] * 3)


def processes(folder, home):
    """Whole processes, from start to exit."""
    environment = {**os.environ, "DESKFIND_HOME": str(home)}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    with Library(home) as library:
        query = " ".join(word_pairs(library, 1)[0])
    commands = [[*DESKFIND, "search", query], [sys.executable, "-c", "import numpy"]]
    ours, theirs = process_times(commands, 21, env=environment)
    show("deskfind search", ours * 1e3, "ms", "import numpy", theirs * 1e3)
    commands = [[*DESKFIND, "index"], ["find", folder, "-printf", "%s %T@"]]
    ours, theirs = process_times(commands, 5, env=environment)
    show("rescan with nothing changed", ours, "s", "find", theirs)


def window(folder, home):
    _show_json("window", "--home", home, "--while-indexing", folder)


def upkeep(folder, home):
    _show_json("upkeep", "--home", home, "--folder", folder)


def _show_json(module, *arguments):
    output = subprocess.check_output(
        [sys.executable, "-m", f"tests.benchmarks.{module}", *arguments], stderr=subprocess.DEVNULL
    )
    print(json.dumps(json.loads(output), indent=2), flush=True)
