"""Other projects' test files, found by the phrases in them through the public interface."""

import csv
from pathlib import Path

import pytest

import deskfind
from deskfind.extract import ocr

DATA = Path(__file__).resolve().parents[3] / "shared" / "formats"


@pytest.mark.skipif(not (DATA / "expected.tsv").is_file(), reason="../shared/formats is absent")
@pytest.mark.skipif(not ocr.available(), reason="Tesseract is not installed")
def test_phrases_find_their_files(tmp_path):
    with (DATA / "expected.tsv").open(encoding="utf-8", newline="") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    misses = []
    with deskfind.Library(tmp_path) as library:
        library.add_folder(DATA / "files")
        library.configure(ocr="all")
        library.update()
        for row in rows:
            hits = library.search(f'"{row["phrase"]}"', limit=0).hits
            if row["file"] not in {Path(hit.path).name for hit in hits}:
                misses.append((row["file"], row["phrase"]))
    assert rows
    assert misses == []
