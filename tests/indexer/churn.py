"""Random file operations of the kinds that people and their programs make."""

import os
import random
import shutil
from contextlib import suppress

from tests.extract.samples import make_zip

_NAMES = [f"n{n}{ending}" for n in range(6) for ending in (".txt", ".md", ".zip", ".bin")]
_FOLDERS = ["a", "b", "c", "A", "node_modules", ".hidden"]
_WORDS = "common apple birch cedar delta ember fjord grove".split()  # noqa: SIM905
QUERY = "common apple cedar n1"


class Churn:
    """Changes the files below `folder`; `outside` is on the same disk but not indexed."""

    def __init__(self, folder, outside, seed):
        self.folder, self._outside, self._random = folder, outside, random.Random(seed)
        self.version = 0
        """Each text holds `v` and a number, which no earlier text has."""
        self._operations = [
            *[self._write] * 6,
            *[self._save_by_rename, self._append, self._rename, self._delete] * 2,
            *(self._edit_unseen, self._touch, self._change_case, self._copy, self._link),
            *(self._move_folder, self._move_out, self._move_in, self._delete_folder),
        ]

    def step(self):
        """Makes one change."""
        while True:
            with suppress(OSError, IndexError):  # Not every choice is possible.
                return self._random.choice(self._operations)()

    def _content(self, path):
        self.version += 1
        words = " ".join(self._random.choices(_WORDS, k=self._random.randint(1, 30)))
        text = f"common v{self.version:07} {words} [see]({self._random.choice(_NAMES)})\n"
        if path.suffix == ".zip":
            return make_zip({f"m{n}.txt": text for n in range(self._random.randint(1, 3))})
        return text.encode() + b"\0\1\2" * 20 * (path.suffix == ".bin")

    def _pick(self, is_wanted):
        paths = sorted(self.folder.rglob("*"))
        return self._random.choice([p for p in paths if not p.is_symlink() and is_wanted(p)])

    def _file(self):
        return self._pick(os.path.isfile)

    def _place(self, names=_NAMES):
        parent = self.folder.joinpath(*self._random.choices(_FOLDERS, k=self._random.randint(0, 2)))
        parent.mkdir(parents=True, exist_ok=True)
        path = parent / self._random.choice(names)
        if path.is_symlink():
            path.unlink()
        return path

    def _write(self):
        path = self._place()
        path.write_bytes(self._content(path))

    def _save_by_rename(self):
        path = self._file()
        temporary = path.with_name(self._random.choice([".save", "save.tmp"]))
        temporary.write_bytes(self._content(path))
        temporary.replace(path)

    def _append(self):
        with self._file().open("ab") as file:
            file.write(b" grove\n")

    def _edit_unseen(self):
        path = self._file()
        before = path.stat()
        path.write_bytes(path.read_bytes().replace(b"apple", b"birch"))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    def _touch(self):
        self._file().touch()

    def _rename(self):
        self._file().replace(self._place())

    def _change_case(self):
        path = self._file()
        path.replace(path.with_stem(path.stem.swapcase()))

    def _copy(self):
        shutil.copy(self._file(), self._place())

    def _link(self):
        self._place().symlink_to(self._outside)

    def _delete(self):
        self._file().unlink()

    def _move_folder(self):
        self._pick(os.path.isdir).rename(self._place(_FOLDERS))

    def _move_out(self):
        self._pick(os.path.isdir).rename(self._outside / f"{self._random.random()}")

    def _move_in(self):
        self._random.choice(sorted(self._outside.iterdir())).rename(self._place(_FOLDERS))

    def _delete_folder(self):
        shutil.rmtree(self._pick(os.path.isdir))
