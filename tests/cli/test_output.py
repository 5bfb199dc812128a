"""What reaches a terminal or a pipe, whatever the files hold and are called."""

import os
import re
import subprocess
import sys

import pytest

from deskfind import __version__
from tests.cli.program import COMMAND, on_terminal, posix_only, refusal, run
from tests.support import write_files

ODD = "two\nlines \x1b]0;title\x07 \x9b2J \u202e"
COLOURS = re.compile(r"\x1b\[[\d;]*m")


def test_version_and_help(library):
    assert run("--version")[0] == f"deskfind {__version__}\n"
    overview = run("--help")[0]
    for command in ("index", "watch", "search", "why", "status", "forget", "check", "eval"):
        assert f"\n  deskfind {command}" in overview
        assert f"examples:\n  deskfind {command}" in run(command, "--help")[0]
    assert "'serach'" in refusal("serach", "lease")
    assert "COMMAND" in refusal("--json")


@posix_only
def test_control_characters_never_reach_a_terminal(indexed, folder):
    indexed({f"{ODD}.txt": f"lease {ODD}", f"{ODD}.pdf": b"%PDF-1.7 cut short"})
    forms = ([], ["-l"], ["-0"], ["--csv"], ["--json"], ["--explain"], ["--passages"])
    for arguments in [
        *(["search", "lease", *form] for form in forms),
        ["search", f"{ODD} absent"],
        ["why", folder / f"{ODD}.txt", "lease"],
        ["status"],
        ["index", ODD],
    ]:
        shown = on_terminal(*arguments, NO_COLOR="1")
        assert "title" in shown
        assert shown.replace("\n", "").isprintable(), arguments


@posix_only
def test_colour_and_the_bar_are_only_for_a_terminal(folder):
    write_files(folder, {"a.txt": "the lease ends"})
    assert re.search("(Listing|Reading) files", on_terminal("index"))
    assert run("index", "--rebuild")[1] == ""
    assert "the \x1b[1;33mlease\x1b[m ends" in on_terminal("search", "lease")
    assert not COLOURS.search(on_terminal("search", "lease", NO_COLOR="1"))
    assert not COLOURS.search(run("search", "lease")[0])


@pytest.mark.skipif(sys.platform != "linux", reason="needs names that are not UTF-8")
def test_paths_are_printed_as_their_exact_bytes(indexed, folder):
    name = os.fsdecode(b"caf\xe9\n.txt")
    indexed({name: "lease"})
    assert run("search", "lease", "-0", PYTHONIOENCODING="ascii")[0] == f"{folder / name}\0"
    assert "caf\\xe9\\n.txt" in run("search", "lease")[0]
    assert "1st of 1" in run("why", folder / name, "lease")[0]


def test_a_narrow_encoding_gets_look_alikes(indexed):
    indexed({"a.txt": "lease 東京"})
    out, errors = run("search", "lease", "--explain", PYTHONIOENCODING="ascii")
    assert "lease ??" in out
    assert errors == '1 hit for "lease".\n'
    assert "東京" in run("search", "lease", "--csv", PYTHONIOENCODING="ascii")[0]


@posix_only
@pytest.mark.parametrize("form", ["--explain", "-l", "--json", "--csv"])
def test_a_closed_pipe_ends_the_search_quietly(indexed, form):
    indexed({"a.txt": "lease"})
    unread, pipe = os.pipe()
    os.close(unread)
    command, env = [*COMMAND, "search", "lease", form], {**os.environ, "PYTHONUNBUFFERED": ""}
    done = subprocess.run(command, stdout=pipe, stderr=subprocess.PIPE, env=env)
    os.close(pipe)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_output_that_cannot_be_written_is_an_error(indexed):
    indexed({"a.txt": "lease"})
    with open("/dev/full", "wb") as full:
        command, env = [*COMMAND, "search", "lease", "-l"], {**os.environ, "PYTHONUNBUFFERED": ""}
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, env=env)
    assert (done.returncode, done.stderr) == (2, b"deskfind: No space left on device.\n")
