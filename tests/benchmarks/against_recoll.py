"""Indexing, size, queries and known-item ranking, beside Recoll with its default settings."""

import json
import os
import random
import re
import shutil
import subprocess
from pathlib import Path
from statistics import mean, median

from deskfind import Library
from tests.benchmarks.measuring import (
    DESKFIND,
    folder_size,
    fresh,
    into_page_cache,
    mixed_queries,
    p95,
    run,
    show,
    timed,
)


def first_index(folder, home):
    """Indexes from nothing through the command line. OCR is off, as it is in Recoll."""
    environment = {**os.environ, "DESKFIND_HOME": str(fresh(home))}
    return run([*DESKFIND, "index", "--ocr", "none", folder], env=environment)


def compare(folder, home):
    if not shutil.which("recollindex"):
        raise SystemExit("Install the peer: apt-get install recollcmd python3-recoll poppler-utils")
    config = fresh(home.with_name(home.name + "-recoll"))
    (config / "recoll.conf").write_text(f'topdirs = "{folder}"\n')
    into_page_cache(folder)
    ours, theirs = first_index(folder, home), run(["recollindex", "-c", config])
    show("first index", ours.seconds, "s", "Recoll", theirs.seconds)
    show("peak memory", ours.peak / 1e6, "MB", "Recoll", max(theirs.peak, 1) / 1e6)
    sizes = folder_size(home / "index"), folder_size(config / "xapiandb")
    show("index size", sizes[0] / 1e6, "MB", "Recoll", sizes[1] / 1e6)
    with Library(home) as library:
        _queries(library, config)
        _titles(library, config)
    shutil.rmtree(config)


def _ask_recoll(config, queries, snippets):
    request = json.dumps({"config": str(config), "queries": queries, "snippets": snippets})
    client = ["/usr/bin/python3", Path(__file__).with_name("recoll_client.py")]
    return json.loads(
        subprocess.check_output(client, input=request.encode(), stderr=subprocess.DEVNULL)
    )


def _queries(library, config):
    """Both warm up on other queries than those that are timed."""
    warm_up, queries = mixed_queries(library, 20, seed=1), mixed_queries(library, 200)
    into_page_cache(library.home.segments)
    ours = timed(library.search, warm_up + queries)[len(warm_up) :]
    into_page_cache(config)
    theirs = [a["seconds"] for a in _ask_recoll(config, warm_up + queries, True)][len(warm_up) :]
    for label, figure in (("median", median), ("95th percentile", p95)):
        show(
            f"top 20 with snippets, {label}",
            figure(ours) * 1e3,
            "ms",
            "Recoll",
            figure(theirs) * 1e3,
        )


def _titles(library, config):
    """Searches for the words of 500 pages' titles. Any page with that very title counts."""
    snapshot, pages = library.snapshot(), {}
    for segment, doc in map(snapshot.locate, snapshot.live.nonzero()[0].tolist()):
        title = segment.details(doc).get("fields", {}).get("title", "")
        if (path := segment.address(doc)[0]).endswith(".html") and re.search(r"\w", title):
            pages[path] = " ".join(re.findall(r"\w+", title.lower()))
    if len(pages) < 500:
        return
    titles = [pages[path] for path in random.Random(0).sample(sorted(pages), 500)]
    ours = [[hit.path for hit in library.search(t, snippets=False).hits] for t in titles]
    theirs = [answer["paths"] for answer in _ask_recoll(config, titles, False)]
    ours, theirs = (
        [
            next((1 / place for place, path in enumerate(paths, 1) if pages.get(path) == title), 0)
            for title, paths in zip(titles, rankings, strict=True)
        ]
        for rankings in (ours, theirs)
    )
    show("titles: page comes first", ours.count(1) / 5, "%", "Recoll", theirs.count(1) / 5)
    show("titles: MRR", mean(ours), "", "Recoll", mean(theirs))
