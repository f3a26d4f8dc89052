"""What starts jobs when nobody does: files that changed, and schedules."""

import time

from sqlmodel import col, select

from ..catalog.catalog import Catalog, fetch
from ..catalog.tables import ACTIVE, Branch, Flow, Job, Task, now
from .home import Home
from .refreshing import is_live, queue_refresh, signs_of_change
from .schedules import queue_scheduled

LOOK_SECONDS = 1.0
QUIET_SECONDS = 5.0  # a file that is still being written must not become a batch


class Watcher:
    def __init__(self, home: Home, catalog: Catalog) -> None:
        self._home, self._catalog = home, catalog
        self._looked = 0.0
        self._changing: dict[int, tuple[str, float]] = {}  # by task: its inputs' signs, and since when they are so

    def look(self) -> None:
        if time.monotonic() < self._looked + LOOK_SECONDS:
            return
        self._looked = time.monotonic()
        with self._catalog.reading() as session:
            if session.exec(select(Job).where(Job.task == Task.PUBLISH, col(Job.status).in_(ACTIVE))).first():
                return
            due = session.exec(select(Flow.id).where(col(Flow.next_run_at) <= now())).all()
            changing = {}
            for branch in session.exec(select(Branch)).all():
                signs = signs_of_change(session, self._home, branch.reads)
                if branch.versions and signs != branch.seen and is_live(session, branch):
                    before = self._changing.get(branch.id)
                    changing[branch.id] = before if before and before[0] == signs else (signs, self._looked)
        self._changing = changing
        quiet = [id for id, (_, since) in changing.items() if self._looked - since >= QUIET_SECONDS]
        # Files that are saved together should make one refresh, but one that never rests must not hold up the others.
        settling = any(self._looked - since < QUIET_SECONDS for _, since in changing.values())
        if settling and all(self._looked - changing[id][1] < 3 * QUIET_SECONDS for id in quiet):
            quiet = []
        if quiet or due:
            self._queue(quiet, list(due))

    def _queue(self, branch_ids: list[int], flow_ids: list[int]) -> None:
        with self._catalog.writing() as session:
            # Each only if no other worker was first.
            branches = (fetch(session, Branch, id) for id in branch_ids)
            changed = [each for each in branches if each.seen != signs_of_change(session, self._home, each.reads)]
            queue_refresh(session, self._home, changed, None, trigger="refresh")
            for flow in (fetch(session, Flow, id) for id in flow_ids):
                if flow.next_run_at and flow.next_run_at <= now():
                    queue_scheduled(session, self._home, flow, now())
