"""Text from pictures through the Tesseract program, kept so that none is read twice."""

import os
import shutil
import sys
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from deskfind.extract.document import State
from deskfind.extract.limits import ReadError

_COMMANDS = {"darwin": "brew install tesseract", "win32": "winget install UB-Mannheim.TesseractOCR"}
INSTALL_HINT = (
    "To search scans and pictures, install Tesseract: "
    f"{_COMMANDS.get(sys.platform, 'sudo apt install tesseract-ocr')}"
)

# Desktop launchers on macOS and the Windows installer leave these off PATH.
_USUAL_FOLDERS = (
    "/opt/homebrew/bin",
    "/usr/local/bin",
    "/opt/local/bin",
    r"%ProgramFiles%\Tesseract-OCR",
    r"%ProgramFiles(x86)%\Tesseract-OCR",
    r"%LOCALAPPDATA%\Programs\Tesseract-OCR",
)
_LANGUAGES = (
    "arabic:ara armenian:hye basque:eus catalan:cat czech:ces danish:dan dutch:nld "
    "english:eng esperanto:epo estonian:est finnish:fin french:fra german:deu greek:ell "
    "hindi:hin hungarian:hun indonesian:ind irish:gle italian:ita lithuanian:lit nepali:nep "
    "norwegian:nor persian:fas polish:pol portuguese:por romanian:ron russian:rus "
    "serbian:srp spanish:spa swedish:swe tamil:tam turkish:tur yiddish:yid"
)
_LANGUAGE_CODES = dict(pair.split(":") for pair in _LANGUAGES.split())
_SECONDS_PER_PAGE = 300


def available() -> bool:
    """Whether Tesseract is installed."""
    return _program() is not None


def _program() -> str | None:
    found = shutil.which("tesseract")
    if found or sys.platform not in _COMMANDS:
        return found
    folders = filter(os.path.isabs, map(os.path.expandvars, _USUAL_FOLDERS))
    return shutil.which("tesseract", path=os.pathsep.join(folders))


class Ocr:
    """Reads images, keeping each result as a file in `cache`."""

    def __init__(self, cache: Path, pictures: bool, languages: Sequence[str]) -> None:
        self.pictures = pictures
        """Whether to read pictures too, and not only PDF pages without text."""
        self.used: set[str] = set()
        """The names of the cache files used since the caller last cleared this."""
        self._cache = cache
        self._wanted = [_LANGUAGE_CODES.get(language, language) for language in languages]

    def text(self, image: bytes) -> str:
        """The text in an image, given as the bytes of a PGM or PNG file."""
        import xxhash

        # A page is worth reading again once a language has been added.
        digest = xxhash.xxh3_128(self._languages.encode())
        digest.update(image)
        path = self._cache / digest.hexdigest()
        try:
            result = path.read_bytes()
        except FileNotFoundError:
            result = _run(["stdin", "stdout", "-l", self._languages], image)
            self._cache.mkdir(mode=0o700, parents=True, exist_ok=True)
            # Renamed into place, so that a killed worker leaves no half result.
            partial = path.with_suffix(f".{os.getpid()}")
            partial.write_bytes(result)
            partial.replace(path)
        self.used.add(path.name)
        return result.decode(errors="replace")

    @cached_property
    def _languages(self) -> str:
        listing = _run(["--list-langs"], b"").decode(errors="replace").splitlines()[1:]
        installed = [code for code in listing if code != "osd"]
        chosen = [code for code in self._wanted if code in installed]
        return "+".join(chosen or (["eng"] if "eng" in installed else installed[:1]))


def _run(arguments: list[str], image: bytes) -> bytes:
    import subprocess

    try:
        return subprocess.run(
            [_program() or "tesseract", *arguments],
            input=image,
            capture_output=True,
            check=True,
            timeout=_SECONDS_PER_PAGE,
            # There is a worker on every core already, and Tesseract's threads would fight them.
            env={**os.environ, "OMP_THREAD_LIMIT": "1"},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ).stdout
    except (OSError, subprocess.SubprocessError) as error:
        raise ReadError(State.UNREADABLE, "Tesseract could not read a picture in it.") from error
