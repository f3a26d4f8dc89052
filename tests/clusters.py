"""A real Dask scheduler and its workers, each a process on loopback."""

import os
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager

from tests.servers import free_port, running

_LOOPBACK = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
_QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


class Cluster:
    def __init__(self, stack, folder, environment):
        self._stack, self._folder, port = stack, folder, free_port()
        self._environment = environment
        self.address = f"tcp://127.0.0.1:{port}"
        command = [sys.executable, "-m", "dask", "scheduler", f"--port={port}", *_LOOPBACK]
        self.scheduler = stack.enter_context(
            running(command, lambda: socket.create_connection(("127.0.0.1", port)).close(), cwd=folder, **_QUIET)
        )

    def add_worker(self):
        command = [sys.executable, "-m", "dask", "worker", self.address, "--nthreads=1", "--no-nanny", *_LOOPBACK]
        own = {"POLARS_MAX_THREADS": "1", "AWS_EC2_METADATA_DISABLED": "true", "TMPDIR": self._folder}
        worker = subprocess.Popen(command, env=os.environ | own | self._environment, cwd=self._folder, **_QUIET)
        self._stack.enter_context(worker)
        self._stack.callback(worker.kill)
        return worker

    def client(self):
        from distributed import Client

        return Client(self.address, set_as_default=False)


@contextmanager
def cluster_of(workers, **environment):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, ExitStack() as stack:
        cluster = Cluster(stack, folder, environment)
        cluster.workers = [cluster.add_worker() for _ in range(workers)]
        with cluster.client() as client:
            client.wait_for_workers(workers, timeout=90)
        yield cluster
