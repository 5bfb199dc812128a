"""Runs one command, and turns whatever goes wrong into a line and an exit status."""

import os
import sys
from importlib import import_module

from deskfind.cli import terminal
from deskfind.errors import DeskfindError

# What a shell reports for a program that SIGINT or SIGPIPE has ended.
_INTERRUPTED, _PIPE_CLOSED = 130, 141


def main(arguments: list[str]) -> int:
    """The exit status is as grep's: 0 for yes, 1 for no, 2 for an error."""
    try:
        terminal.prepare()
        status = _run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        _discard_output()
        return _PIPE_CLOSED
    except (Exception, KeyboardInterrupt) as error:
        try:
            sys.stdout.flush()
        except OSError:
            _discard_output()
        terminal.note(f"deskfind: {_sentence(error)}")
        return _INTERRUPTED if isinstance(error, KeyboardInterrupt) else 2
    return status


def _run(arguments: list[str]) -> int:
    # Importing takes most of a search's time, so it happens where Ctrl+C is caught.
    from deskfind.cli.arguments import parse
    from deskfind.library.library import Library

    try:
        chosen = parse(arguments)
    except SystemExit:  # How argparse ends after --help and --version.
        return 0
    # A search must start quickly, so only the chosen command's module is imported.
    module, function = chosen.handler
    with Library() as library:
        return int(getattr(import_module(f"deskfind.cli.{module}"), function)(library, chosen))


def _sentence(error: BaseException) -> str:
    if isinstance(error, KeyboardInterrupt):
        return "Interrupted."
    if isinstance(error, DeskfindError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return f"An unexpected error stopped this command: {error!r}"


def _discard_output() -> None:
    """Otherwise Python tries to write it once more as it exits, and complains."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
