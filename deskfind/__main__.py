"""The entry point of the command line, the window and their child processes."""

import gc
import os
import sys
from importlib import import_module


def main() -> None:
    """Runs what the arguments ask for, and exits with its status."""
    # Nothing here gains from threads in linear algebra, and starting them slows every launch.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    arguments = sys.argv[1:]
    module = "cli.main" if arguments else "ui.app"
    if arguments[:1] == ["--child"]:
        module, arguments = arguments[1], arguments[2:]
    # Looking for garbage among imports, and once more at exit, would slow a search by a tenth.
    gc.set_threshold(50_000)
    status = import_module(f"deskfind.{module}").main(arguments)
    gc.freeze()
    sys.exit(status)


if __name__ == "__main__":
    main()
