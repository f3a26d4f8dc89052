"""The way to a Dask cluster. Scheduling, retries and moving data are all Dask's."""

import logging
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from importlib.metadata import version
from typing import Any

import polars as pl
from dask.sizeof import sizeof
from distributed import Client, Future, KilledWorker, as_completed

from ...errors import PrepworkError, explain
from ..cache import engine_version

_SECONDS_TO_ANSWER = 10
_SETTING, _USUAL_BYTES = "PREPWORK_PART_BYTES", 50_000_000

sizeof.register(pl.DataFrame, pl.DataFrame.estimated_size)  # by which Dask knows when to spill to disk


def installed() -> str:
    """All that must be the same on every machine, since they exchange plans, functions and hashes."""
    python = f"Python {sys.version_info.major}.{sys.version_info.minor}"
    return f"Prepwork {version('prepwork')} (build {engine_version()[:8]}) with Polars {pl.__version__} on {python}"


class _TaskError(PrepworkError):
    def __repr__(self) -> str:
        """A worker logs this, and the message may quote the data."""
        return "PrepworkError"


def _task(expected: str, function: Callable[..., Any], *arguments: Any) -> Any:
    if installed() != expected:  # it joined after the job began
        raise PrepworkError(_other_version("A worker", installed(), expected))
    try:
        return function(*arguments)
    except Exception as error:
        hint = " Each worker needs it too." * ("Set PREPWORK_PASSWORD_" in str(error))
        raise _TaskError(explain(error) + hint) from None


def _other_version(who: str, has: object, expected: str) -> str:
    has = has if isinstance(has, str) else "no Prepwork that can serve a cluster"
    return f"{who} has {has}, and this machine has {expected}. Install the same on all of them."


class Workers:
    def __init__(self, client: Client) -> None:
        given = os.environ.get(_SETTING) or str(_USUAL_BYTES)
        if not given.isdecimal() or not int(given):
            raise PrepworkError(f'{_SETTING} must be a whole number of bytes, and is "{given}".')
        self.client, self.part_bytes, self._version = client, int(given), installed()

    def each(self, function: Callable[..., Any], *arguments: Iterable[Any], **same: Any) -> list[Future]:
        """Like `map`. A future among the arguments stands for its result."""
        task = partial(_task, self._version, partial(function, **same))
        columns = zip(*zip(*arguments, strict=False), strict=True)
        return list(self.client.map(task, *map(list, columns), key=function.__name__.strip("_"), pure=False))

    def one(self, function: Callable[..., Any], *arguments: Any, **named: Any) -> Future:
        return self.each(function, *([argument] for argument in arguments), **named)[0]

    def results(self, futures: Sequence[Future], watch: Callable[[int, int], None] | None = None) -> list[Any]:
        """`watch` is told how many are done, and of how many."""
        try:
            for done, future in enumerate(as_completed(futures, loop=self.client.loop) if watch else (), start=1):
                if future.status != "finished" or not watch:
                    break
                watch(done, len(futures))
            return list(self.client.gather(list(futures)))
        except KilledWorker:
            raise PrepworkError(
                "One part of the job ended each worker that tried it, most likely for lack of memory. "
                f"Give the workers more, or lower {_SETTING}."
            ) from None


@contextmanager
def connected(address: str) -> Iterator[Workers]:
    """When it ends, or this process does, Dask drops the tasks and the data of the job."""
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)  # they log tracebacks, also of what Dask then mends
    try:
        client = Client(address, timeout=_SECONDS_TO_ANSWER, set_as_default=False)
    except Exception as error:
        cause = "nothing answers there" if isinstance(error, OSError) else str(error).partition("\n")[0].rstrip(".")
        if address.startswith("tls://"):
            cause = "nothing answers there, or this machine's TLS settings for Dask are missing or do not fit"
        raise PrepworkError(f"Cannot reach the cluster at {address}: {cause}.") from None
    try:
        _check(client, address)
        yield Workers(client)
    except Exception as error:
        if isinstance(error, PrepworkError) or _answers(client):
            raise
        raise PrepworkError(f"The cluster at {address} was lost during the job. Run it again.") from None
    finally:
        client.close()


def _answers(client: Client) -> bool:
    with suppress(Exception):
        return client.nthreads() is not None
    return False


def _check(client: Client, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=_SECONDS_TO_ANSWER)
    except TimeoutError:
        raise PrepworkError(f"The cluster at {address} has no worker. Start one with: dask worker {address}") from None
    found = {f"The worker {name}": has for name, has in client.run(installed, on_error="return").items()}
    try:
        found["The scheduler"] = client.run_on_scheduler(installed)
    except Exception as error:
        found["The scheduler"] = error
    for who, has in found.items():
        if has != installed():
            raise PrepworkError(_other_version(who, has, installed()))
