"""The folders and files that deskfind owns."""

import os
from contextlib import suppress
from pathlib import Path


class Home:
    """What the user made lives in `config`. All in `data` can be made again from their files."""

    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        self.folder = os.fspath(folder or os.environ.get("DESKFIND_HOME", ""))
        """The one folder that holds everything, or "" where the platform's folders are used."""
        if self.folder:
            self.folder = os.path.realpath(os.path.expanduser(self.folder))
            self.config = data = Path(self.folder)
        else:
            import platformdirs

            self.config = platformdirs.user_config_path("deskfind", appauthor=False).resolve()
            data = platformdirs.user_data_path("deskfind", appauthor=False).resolve()
        self.settings = self.config / "settings.json"
        self.searches = self.config / "searches.json"
        self.grades = self.config / "grades.json"
        self.synonyms = self.config / "synonyms.txt"
        self.data = data / "index"
        self.segments = self.data / "segments"
        self.ocr = self.data / "ocr"
        self.lock = self.data / "writer.lock"
        self.requests = self.data / "requests"
        self.scratch = self.data / "scratch"
        """The running writer's temporary files."""
        self.copies = self.data / "copies"
        """Members of archives that were taken out to be opened."""
        self.log = self.data / "errors.log"

    def create(self) -> None:
        """Makes the folders, for their owner alone."""
        self.config.mkdir(0o700, parents=True, exist_ok=True)
        self.data.parent.mkdir(0o700, parents=True, exist_ok=True)
        for folder in (self.data, self.segments, self.requests, self.scratch):
            folder.mkdir(0o700, exist_ok=True)
        if os.name == "posix" and self.data.stat().st_mode & 0o077:
            with suppress(PermissionError):  # Some file systems have no modes.
                self.data.chmod(0o700)

    def settings_time(self) -> int:
        """When the settings were last written; 0 if there are none."""
        return self.settings.stat().st_mtime_ns if self.settings.exists() else 0

    def own_paths(self) -> frozenset[str]:
        """What must never be indexed."""
        files = (self.settings, self.searches, self.grades, self.synonyms)
        return frozenset(map(str, (self.config, self.data, *files)))
