"""Which paths belong in the index."""

import os
import re
from collections.abc import Callable
from typing import NamedTuple

from xxhash import xxh3_64_hexdigest

from deskfind.errors import SettingsError
from deskfind.extract.skipped import skip_rule
from deskfind.storage.settings import Settings

OUTSIDE = "it is not in an indexed folder"
_OWN = "deskfind's own files"


class Root(NamedTuple):
    """An indexed folder."""

    prefix: str
    """Its path with a final separator."""
    below: int
    """The length of the outermost indexed folder's prefix; folder names count from there."""
    verdict: Callable[[str], tuple[bool | None, str]] | None
    """For a path relative to the outermost folder: whether a pattern excludes it, and which."""


def contains(folder: str, path: str) -> bool:
    """Whether the path is the folder or lies below it."""
    return os.path.join(path, "").startswith(os.path.join(folder, ""))


def pattern_for(path: str) -> str:
    """The exclusion for exactly this absolute path."""
    return re.sub(r"([\[\]*?\\]| $)", r"\\\1", path.replace(os.sep, "/"))


class Scope:
    """A file belongs to the innermost indexed folder that holds it, so it is listed once."""

    def __init__(self, settings: Settings, own_paths: frozenset[str]) -> None:
        # The home may hold the user's folders too, but nothing inside the index is theirs.
        closed = [own for own in own_paths if sum(contains(own, p) for p in own_paths) == 1]
        self.folders = sorted(
            {f for f in settings.folders if not any(contains(own, f) for own in closed)}
        )
        self.outermost = [f for f in self.folders if sum(contains(o, f) for o in self.folders) == 1]
        self.signature = xxh3_64_hexdigest(ascii((self.folders, settings.exclusions)).encode())
        self._own_paths = own_paths
        self._stops = own_paths.union(self.folders)
        self._roots: list[Root] = []
        for folder in reversed(self.folders):
            outermost = os.path.join(next(f for f in self.outermost if contains(f, folder)), "")
            verdict = _compile(settings.exclusions, outermost, self.folders)
            self._roots.append(Root(os.path.join(folder, ""), len(outermost), verdict))

    def root_of(self, path: str) -> Root | None:
        """The innermost indexed folder that is or holds the path."""
        path = os.path.join(path, "")
        return next((root for root in self._roots if path.startswith(root.prefix)), None)

    def entry_rule(self, root: Root, path: str, name: str, is_folder: bool) -> str | None:
        """The rule that leaves out an entry of a folder that is itself indexed, if any.

        Another indexed folder is left out here too, since it is walked by itself.
        """
        if path in self._stops:
            return _OWN
        if root.verdict:
            relative = path[root.below :].replace(os.sep, "/")
            excluded, pattern = root.verdict(relative + "/" if is_folder else relative)
            if excluded is not None:
                return f"your exclusion {pattern}" if excluded else None
        rule = skip_rule(name, is_folder)
        return None if rule and is_folder and name[0] == "." and _is_mail_folder(path) else rule

    def rule(self, path: str, is_folder: bool) -> str | None:
        """The first rule that leaves out the path or a folder above it; OUTSIDE is one."""
        root = self.root_of(path)
        if root is None:
            return OUTSIDE
        names = list(filter(None, path[len(root.prefix) :].split(os.sep)))
        reached = root.prefix
        for depth, name in enumerate(names, 1):
            if rule := self.entry_rule(root, reached + name, name, is_folder or depth < len(names)):
                return rule
            reached += name + os.sep
        return None


def _is_mail_folder(path: str) -> bool:
    """A maildir keeps every folder but the inbox under a name with a dot, such as `.Sent`."""
    return all(os.path.isdir(os.path.join(path, inner)) for inner in ("cur", "new"))


def check_exclusions(patterns: tuple[str, ...]) -> None:
    """Raises SettingsError unless each is valid gitignore syntax."""
    _compile(patterns, os.sep, [])


def _compile(
    patterns: tuple[str, ...], prefix: str, folders: list[str]
) -> Callable[[str], tuple[bool | None, str]] | None:
    if not patterns:
        return None
    from pathspec import GitIgnoreSpec

    anchor = pattern_for(prefix)
    nested = [f[len(prefix) :].replace(os.sep, "/") for f in folders if f.startswith(prefix)]
    lines, written = [], []
    for pattern in patterns:
        sign, rest = ("!", pattern[1:]) if pattern.startswith("!") else ("", pattern)
        if rest.startswith(anchor):
            forms = ["/" + rest[len(anchor) :]]
        elif "/" in rest.rstrip("/") and not rest.startswith("#"):
            forms = [rest, *(f"/{pattern_for(inner)}/{rest.lstrip('/')}" for inner in nested)]
        else:
            forms = [rest]
        lines += [sign + form for form in forms]
        written += [pattern] * len(forms)
    try:
        spec = GitIgnoreSpec.from_lines(lines)
    except (ValueError, re.error) as error:
        raise SettingsError(f"An exclusion is not valid gitignore syntax: {error}") from None
    shown = [pattern for pattern, line in zip(written, lines, strict=True) if line]

    def verdict(relative: str) -> tuple[bool | None, str]:
        result = spec.check_file(relative)
        return result.include, "" if result.index is None else shown[result.index]

    return verdict
