"""A worker holds a lock on a file while it lives. So others on its machine know at once when it has been killed."""

import socket
from pathlib import Path
from uuid import uuid4

from filelock import FileLock, Timeout

from ..storage.names import file_name


def _machine() -> str:
    return file_name(socket.gethostname())


class Presence:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        self.name = f"{_machine()} {uuid4().hex[:12]}"
        self._lock = FileLock(folder / self.name, thread_local=False)
        with FileLock(folder / "turn"):  # or one that is just starting might pass for gone
            self._lock.acquire()
            for other in folder.iterdir():
                if other.name != self.name and is_gone(folder, other.name):
                    other.unlink(missing_ok=True)

    def end(self) -> None:
        self._lock.release()


def is_gone(folder: Path, worker: str) -> bool:
    """For sure, that is. Locks may not reach from one machine to another."""
    if worker.rpartition(" ")[0] != _machine():
        return False
    try:
        with FileLock(folder / worker, timeout=0):
            return True
    except Timeout:
        return False
