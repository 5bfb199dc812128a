"""Builds the folders that are measured, from Debian's packages. Each is built once."""

import gzip
import random
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

_PACKAGES = {
    "docs": ("linux-doc-6.1", "python3.11-doc", "postgresql-doc-15", "git-doc", "debian-handbook"),
    "pdfs": ("texlive-latex-recommended-doc", "r-doc-pdf"),
    "javadoc": ("openjdk-17-doc",),
    "source": ("linux-source-6.1",),
}
_SUFFIXES = {"docs": (".html", ".txt"), "pdfs": (".pdf",), "javadoc": (".html",)}
_CUTS = {"hundred": 100, "100k": 100_000, "million": 1_000_000}
NAMES = (*_PACKAGES, *_CUTS)


def corpus(name, work):
    """The folder of a named corpus. Any other name is taken as a folder."""
    if name not in NAMES:
        return Path(name).resolve(strict=True)
    folder = work / name
    if not folder.exists():
        partial = work / f"{name}.partial"
        shutil.rmtree(partial, ignore_errors=True)
        if name in _CUTS:
            _cut([corpus("docs", work), corpus("source", work)], _CUTS[name], partial)
        else:
            _unpack(name, partial)
        partial.rename(folder)
    return folder


def _unpack(name, folder):
    folder.mkdir(parents=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as place:
        subprocess.run(["apt-get", "download", "-qq", *_PACKAGES[name]], cwd=place, check=True)
        for package in list(Path(place).glob("*.deb")):
            subprocess.run(["dpkg-deb", "-x", package, place], check=True)
        if name == "source":
            with tarfile.open(next(Path(place).glob("usr/src/*.tar.xz"))) as archive:
                archive.extractall(folder, filter="tar")
            return
        top = Path(place, "usr/share" if name == "pdfs" else "usr/share/doc")
        for path in top.rglob("*"):
            target = folder / str(path.relative_to(top)).removesuffix(".gz")
            if target.suffix in _SUFFIXES[name] and path.is_file() and not path.is_symlink():
                target.parent.mkdir(parents=True, exist_ok=True)
                content = path.read_bytes()
                target.write_bytes(gzip.decompress(content) if path.suffix == ".gz" else content)


def _cut(sources, count, folder):
    """Files of 200 to 1,400 bytes, cut at line ends from real text, 250 to a folder."""
    rng = random.Random(count)
    texts = sorted(
        p for top in sources for p in top.rglob("*") if p.suffix in (".txt", ".rst", ".c", ".h")
    )
    rng.shuffle(texts)
    made = 0
    while True:
        for path in filter(Path.is_file, texts):
            text, at = path.read_bytes()[:100_000], 0
            while (end := text.find(b"\n", at + rng.randint(200, 1400))) > 0:
                place = folder / f"shelf{made // 25_000}" / f"box{made // 250}"
                if made % 250 == 0:
                    place.mkdir(parents=True)
                (place / f"{path.stem}-{made}.txt").write_bytes(text[at:end])
                at, made = end, made + 1
                if made == count:
                    return
