"""Starts deskfind's own child processes, in a way that needs no `__main__` guard."""

import faulthandler
import os
import signal
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, BinaryIO

_WORKER_TUNABLES = (
    # glibc would give each large array back to the system, and pay in page faults for the next.
    f"glibc.malloc.mmap_threshold={32 << 20}:glibc.malloc.trim_threshold={256 << 20}:"
    # PDFium frees small objects by the thousand. These keep them at hand for the next page.
    "glibc.malloc.tcache_count=1000:glibc.malloc.mxfast=0:"
)
_LONGEST_FREEZE = 400


def spawn(
    module: str, arguments: Sequence[str] = (), *, answers: bool = True
) -> subprocess.Popen[bytes]:
    """Runs `main(arguments)` of a deskfind module, with a pipe for its input.

    The child should end when its input does, as that also happens when the parent is killed.
    One that `answers` jobs has a pipe for its output too, and keeps the memory that it frees.
    On Linux it dies with its parent, even inside stuck C code, and so do the programs it runs.
    """
    command = [sys.executable]
    environment = dict(os.environ)
    if answers:
        environment["GLIBC_TUNABLES"] = _WORKER_TUNABLES + environment.get("GLIBC_TUNABLES", "")
    if not getattr(sys, "frozen", False):
        # -P keeps the working folder, which may hold anyone's scripts, off the import path.
        command += ["-P", "-m", "deskfind"]
        environment["PYTHONPATH"] = os.pathsep.join(filter(os.path.isabs, sys.path))
    # In a group of its own, a child gets no Ctrl+C from the terminal; its parent ends it.
    options: dict[str, Any] = {"process_group": 0}
    if sys.platform == "win32":
        options = {"creationflags": subprocess.CREATE_NO_WINDOW}
    lifeline = os.pipe() if answers and sys.platform == "linux" else ()
    child = subprocess.Popen(
        [*command, "--child", module, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE if answers else subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=environment,
        pass_fds=lifeline[:1],
        **options,
    )
    if lifeline:
        _tie(child, *lifeline)
    return child


def _tie(child: subprocess.Popen[bytes], theirs: int, ours: int) -> None:
    """Has the kernel kill the child's process group when our end of a pipe closes."""
    if sys.platform == "linux":
        import fcntl

        fcntl.fcntl(theirs, fcntl.F_SETOWN, -child.pid)
        fcntl.fcntl(theirs, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(theirs, fcntl.F_SETFL, os.O_ASYNC)
        os.close(theirs)
        weakref.finalize(child, os.close, ours)


def kill(child: subprocess.Popen[bytes]) -> None:
    """Kills a child that has not been collected, and the programs that it runs."""
    if child.returncode is not None:
        return
    if sys.platform == "win32":
        import psutil

        with suppress(psutil.Error):
            for descendant in psutil.Process(child.pid).children(recursive=True):
                descendant.kill()
        child.kill()
    else:
        with suppress(ProcessLookupError, PermissionError):  # How macOS refuses for a zombie.
            os.killpg(child.pid, signal.SIGKILL)


def end(child: subprocess.Popen[bytes], patience: float = 0) -> None:
    """Closes a child's input, gives it some seconds to leave, kills it, and collects it."""
    assert child.stdin
    with suppress(OSError, subprocess.TimeoutExpired):
        child.stdin.close()
        child.wait(patience)
    kill(child)
    child.wait()


def leave() -> None:
    """Ends this child at once, from any thread, and on POSIX the programs that it runs too."""
    if sys.platform != "win32" and os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGKILL)
    os._exit(0)


def take_input() -> BinaryIO:
    """Our input, moved off its usual number: on Windows, a wait on that blocks many imports."""
    source = open(os.dup(0), "rb")  # noqa: SIM115
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return source


def when_input_ends(action: Callable[[], object]) -> None:
    """Calls `action` from another thread once the parent has closed our input, or died."""
    source = take_input()

    def wait() -> None:
        while os.read(source.fileno(), 1024):
            pass
        action()

    threading.Thread(target=wait, daemon=True).start()


def die_with_parent() -> None:
    """Ends this process once C code has frozen it for minutes, as it then cannot see its input end.

    The timer runs outside the interpreter. Linux needs none; see `spawn`.
    """

    def postpone() -> None:
        while True:
            faulthandler.dump_traceback_later(_LONGEST_FREEZE, file=2, exit=True)
            time.sleep(10)

    if sys.platform != "linux":
        threading.Thread(target=postpone, daemon=True).start()


def yield_to_user() -> None:
    """Gives this process, and the threads and programs that it starts, the lowest priority."""
    import psutil

    process = psutil.Process()
    with suppress(psutil.Error, OSError):
        if sys.platform == "win32":
            process.nice(psutil.IDLE_PRIORITY_CLASS)
            process.ionice(psutil.IOPRIO_LOW)
        else:
            process.nice(19)
        if sys.platform == "linux":
            process.ionice(psutil.IOPRIO_CLASS_BE, 7)


def trim_memory() -> None:
    """Has glibc give freed memory back to the system. Other allocators do so by themselves."""
    if sys.platform == "linux":
        import ctypes

        if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
            trim(0)
