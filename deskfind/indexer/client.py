"""Gets work done by the writer: by handing it over, or by becoming the writer."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress

from deskfind.indexer import handover
from deskfind.indexer.handover import Progress, Wish
from deskfind.storage.home import Home

Report = Callable[[Progress], None]


def fulfil(home: Home, wish: Wish, report: Report) -> None:
    """Returns when the wish is met. If the writer dies on the way, this process takes over."""
    from deskfind.indexer.service import Service

    with handover.disk_errors():
        request, lock = handover.submit(home, wish), handover.writer_lock(home)
    try:
        while request.exists():
            with handover.disk_errors():
                is_writer = handover.try_lock(lock)
            if is_writer:
                try:
                    Service(home, report, request).run()
                finally:
                    lock.release()
            else:
                time.sleep(0.02)
                report(handover.read_progress(home))
    finally:
        refusal = handover.collect(request)
    if refusal:
        raise refusal


def keep_current(home: Home, stop: threading.Event, report: Report) -> None:
    """Follows the folders until `stop` is set, waiting first for any other writer to finish."""
    from deskfind.indexer.service import Service

    lock = handover.writer_lock(home)
    try:
        while not stop.is_set():
            with handover.disk_errors():
                home.create()
                is_writer = handover.try_lock(lock)
            if is_writer:
                service = Service(home, report)
                threading.Thread(target=_relay, args=(stop, service.stop), daemon=True).start()
                service.run()
                lock.release()
            stop.wait(0.5)
    finally:
        lock.release()
        stop.set()


def _relay(event: threading.Event, action: Callable[[], None]) -> None:
    event.wait()
    action()


def main(arguments: list[str]) -> None:
    """The window's background indexer. It ends with its input, and so with the window."""
    from deskfind import processes

    stop = threading.Event()
    processes.when_input_ends(stop.set)
    with suppress(KeyboardInterrupt):
        keep_current(Home(arguments[0]), stop, lambda progress: None)
