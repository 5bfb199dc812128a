"""Runs the real program, on the home that the `library` fixture has chosen."""

import json
import os
import subprocess
import sys
from contextlib import suppress

import pytest

COMMAND = [sys.executable, "-m", "deskfind"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and terminals")


def run(*arguments, status=0, **environment):
    """Checks the exit status, and returns the two outputs as text."""
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        capture_output=True,
        env={**os.environ, "PYTHONIOENCODING": "utf-8", **environment},
        timeout=120,
    )
    out, errors = (os.fsdecode(output) for output in (done.stdout, done.stderr))
    assert done.returncode == status, errors
    assert "Traceback" not in errors
    return out.replace(os.linesep, "\n"), errors.replace(os.linesep, "\n")


def answer(*arguments, **how):
    """What the command prints with --json."""
    return json.loads(run(*arguments, "--json", **how)[0])


def names(*arguments, **how):
    """The names of the files that a search finds, in order."""
    return [
        os.path.basename(line) for line in run("search", "-l", *arguments, **how)[0].split("\n")
    ][:-1]


def refusal(*arguments):
    """The one line with which the command fails."""
    out, errors = run(*arguments, status=2)
    assert out == ""
    assert errors.startswith("deskfind: ") and errors.count("\n") == 1
    assert "unexpected" not in errors
    return errors


def on_terminal(*arguments, **environment):
    """All that the command sends to a terminal."""
    import pty

    ours, theirs = pty.openpty()
    usual = {"TERM": "xterm", "NO_COLOR": "", "PYTHONIOENCODING": "utf-8"}
    command, env = [*COMMAND, *map(str, arguments)], {**os.environ, **usual, **environment}
    shown = b""
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=env):
        os.close(theirs)
        with suppress(OSError):  # How Linux says that the other end has closed.
            while block := os.read(ours, 65536):
                shown += block
    os.close(ours)
    return shown.decode().replace("\r\n", "\n")
