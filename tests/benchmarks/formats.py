"""Speed and peak memory for each format, and for three very large files."""

import shutil
import subprocess
import sys
from collections import defaultdict
from itertools import count, cycle

import pypdfium2

from deskfind import Library
from tests.benchmarks.against_recoll import first_index
from tests.benchmarks.corpora import corpus
from tests.benchmarks.measuring import fresh, show

_READ_ALL = """
import resource, sys, time
from deskfind.extract.reader import read
def once():
    for path in sys.argv[1:]:
        with open(path, "rb") as file:
            list(read(path.rpartition("/")[2], file))
once()
began = time.process_time()
once()
print(time.process_time() - began, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""
_LAST_WORD = "finalmost"


def formats(folder, home):
    """Reading the corpus's files of each extension, in a process of their own."""
    by_suffix = defaultdict(list)
    for path in sorted(folder.rglob("*.*")):
        by_suffix[path.suffix.lower()].append(path)
    for suffix, paths in sorted(by_suffix.items()):
        paths = [path for path in paths if path.is_file()][:500]
        seconds, peak = subprocess.check_output([sys.executable, "-c", _READ_ALL, *paths]).split()
        size = sum(path.stat().st_size for path in paths)
        show(
            f"{suffix}: {len(paths)} files, peak {int(peak) >> 10} MB",
            size / 1e6 / float(seconds),
            "MB/s",
        )


def large_files(work):
    """Indexes each alone, and finds its last word."""
    lines = [
        line
        for path in sorted(corpus("docs", work).rglob("*.txt"))
        for line in path.read_text(errors="replace").splitlines()
        if len(line) > 30 and not line.startswith("From ")
    ]
    makers = {
        "5,000-page.pdf": lambda path: _pdf(path, corpus("pdfs", work)),
        "200-MB.log": lambda path: _write(path, 200e6, _log_lines(lines)),
        "2-GB.mbox": lambda path: _write(path, 2e9, _messages(lines)),
    }
    for name, make in makers.items():
        folder, home = fresh(work / "large"), work / "large-home"
        last_words = make(folder / name)
        result = first_index(folder, home)
        with Library(home) as library:
            assert library.search(last_words).total, name
        show(f"{name}, largest process {result.largest >> 20} MB", result.seconds, "s")
    shutil.rmtree(folder)
    shutil.rmtree(home)


def _log_lines(lines):
    for number, line in enumerate(cycle(lines)):
        yield f"2024-05-{number % 28 + 1:02} 10:{number % 60:02} [req-{number * 7919:x}] {line}\n"


def _messages(lines):
    for number in count():
        start = number * 120 % (len(lines) - 120)
        head = "From a@example.org Mon May  6 10:00:00 2024\nFrom: a@example.org\n"
        head += f"Subject: Note {number}\n\n"
        yield head + "\n".join(lines[start : start + 120]) + "\n\n"


def _write(path, size, pieces):
    with path.open("wb") as file:
        while size > 0:
            size -= file.write(next(pieces).encode())
        file.write(_LAST_WORD.encode())
    return _LAST_WORD


def _pdf(path, folder):
    book = pypdfium2.PdfDocument.new()
    for source in sorted(folder.rglob("*.pdf")):
        if len(book) < 5000:
            book.import_pages(pypdfium2.PdfDocument(source))
    book.save(path)
    words = [
        word
        for word in book[len(book) - 1].get_textpage().get_text_bounded().split()
        if word.isalpha()
    ]
    return " ".join(words[-3:]).lower()
