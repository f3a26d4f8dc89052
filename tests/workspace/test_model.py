"""Random sequences of a user's actions, against a plain model of what should come of them."""

import copy
import itertools
from dataclasses import dataclass, field

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

import prepwork

contents = st.lists(st.tuples(st.sampled_from("ab"), st.integers(1, 3)), min_size=1, max_size=3)
picks = st.integers(0, 99)


@dataclass
class Modelled:
    kind: str
    flow: int | None = None
    rows: list = field(default_factory=list)  # of a file
    input: int | None = None
    steps: list = field(default_factory=list)  # ("add", n), ("join", id) or ("branch", target, mode)
    batches: list = field(default_factory=list)

    @property
    def reads(self):
        return [id for id in (self.input, *(step[1] for step in self.steps if step[0] == "join")) if id]

    @property
    def writes(self):
        return [step[1] for step in self.steps if step[0] == "branch"]


@dataclass
class Task:
    dataset: int
    target: int
    mode: str
    published: dict  # the wrangled datasets that it is made from, as they were
    inputs: object = None
    output: object = None


@dataclass
class Batch:
    task: Task
    rows: list
    origins: set  # the content of the files behind it: other rows from the same content are a correction


class Analyst(RuleBasedStateMachine):
    def __init__(self, folder, work):
        super().__init__()
        self.folder, self.workspace = folder, prepwork.Workspace(folder)
        self.work = lambda: [pytest.fail(job.message) for job in work(self.workspace) if job.status != "done"]
        self.flows = [self.workspace.flows.create(name).id for name in "AB"]
        self.model, self.tasks, self.updated, self.touched = {}, [], {}, set()

    # The model

    def rows(self, id, published=None):
        dataset = (published or {}).get(id) or self.model[id]
        if dataset.kind != "wrangled":
            return dataset.rows or [row for batch in dataset.batches for row in batch.rows]
        rows = self.rows(dataset.input, published)
        for verb, argument, *_ in dataset.steps:
            if verb == "add":
                rows = [(key, n + argument) for key, n in rows]
            if verb == "join":
                rows = [(key, n) for key, _ in rows for other, n in self.rows(argument, published) if other == key]
        return rows

    def upstream(self, id, published=None):
        dataset = (published or {}).get(id) or self.model[id]
        return {id}.union(*(self.upstream(other, published) for other in dataset.reads))

    def is_fed_by(self, id, other):
        feeders = self.model[id].reads + [writer for writer in self.model if id in self.model[writer].writes]
        feeders += [
            read for task in self.tasks if task.target == id for read in self.upstream(task.dataset, task.published)
        ]
        return id == other or any(self.is_fed_by(feeder, other) for feeder in feeders)

    def settle(self):
        """Each task after those that feed it."""
        for task in sorted(self.tasks, key=lambda task: self.depth(task)):
            roots = sorted(id for id in self.upstream(task.dataset, task.published) if id not in task.published)
            inputs = [(self.model[id].rows, [batch.rows for batch in self.model[id].batches]) for id in roots]
            output, batches = self.rows(task.dataset, task.published), self.model[task.target].batches
            own = [batch for batch in batches if batch.task is task]
            origins = {(id, *self.model[id].rows) for id in roots if self.model[id].rows}
            origins = origins.union(*(batch.origins for id in roots for batch in self.model[id].batches))
            if inputs != task.inputs:
                if own and (output == task.output or task.mode == "Replace" or own[-1].origins == origins):
                    own[-1].rows, own[-1].origins = output, origins
                else:
                    batches.append(Batch(task, output, origins))
            task.inputs, task.output = inputs, output

    def depth(self, task):
        reads = self.upstream(task.dataset, task.published)
        return 1 + max((self.depth(other) for other in self.tasks if other.target in reads), default=0)

    def pick(self, number, *kinds):
        ids = [id for id, dataset in self.model.items() if dataset.kind in kinds or not kinds]
        return ids[number % len(ids)]

    def has(self, kind):
        return any(dataset.kind == kind for dataset in self.model.values())

    def editor(self, id):
        self.touched.add(id)
        return self.workspace.edit(id)

    def attempt(self, action, *, circular):
        if not circular:
            return action() or True
        with pytest.raises(prepwork.PrepworkError, match="circle"):
            action()
        return False

    def newest(self):
        return max(row.id for row in self.workspace.datasets.search()[0])

    # The actions

    @initialize(rows=contents)
    def start(self, rows):
        self.import_file(rows)
        self.wrangle(0, 0)

    @rule(rows=contents)
    def import_file(self, rows):
        path = self.folder / f"{len(self.updated)}.csv"
        write(path, rows)
        self.model[self.workspace.sources.add(path).id] = Modelled("imported", rows=rows)

    @precondition(lambda self: self.model)
    @rule(source=picks, flow=picks)
    def wrangle(self, source, flow):
        source, flow = self.pick(source), self.flows[flow % 2]
        self.model[self.workspace.datasets.wrangle(source, flow).id] = Modelled("wrangled", flow, input=source)

    @precondition(lambda self: self.has("wrangled"))
    @rule(id=picks, amount=st.integers(1, 2))
    def edit(self, id, amount):
        id = self.pick(id, "wrangled")
        self.editor(id).add(f"set col: n value: n + {amount}", at=0)
        self.model[id].steps.insert(0, ("add", amount))

    @precondition(lambda self: self.has("wrangled"))
    @rule(id=picks, source=picks)
    def swap(self, id, source):
        id, source = self.pick(id, "wrangled"), self.pick(source)
        if self.attempt(lambda: self.editor(id).swap(source), circular=self.is_fed_by(source, id)):
            self.model[id].input = source

    @precondition(lambda self: self.has("wrangled"))
    @rule(id=picks, other=picks)
    def join(self, id, other):
        id, other = self.pick(id, "wrangled"), self.pick(other)
        name = f"d{len(self.model[id].steps)}"
        step = f"join with: {name} col: current_dataset.k, {name}.n row: current_dataset.k == {name}.k"
        if len(self.rows(id)) * len(self.rows(other)) > 50:
            return
        if self.attempt(lambda: self.editor(id).add(step, datasets={name: other}), circular=self.is_fed_by(other, id)):
            if self.model[other].kind != "wrangled":
                self.model[self.newest()] = Modelled("wrangled", self.model[id].flow, input=other)
                other = self.newest()
            self.model[id].steps.append(("join", other))

    @precondition(lambda self: self.has("wrangled"))
    @rule(id=picks, into=st.none() | picks, mode=st.sampled_from(["Replace", "Combine"]))
    def branch_out(self, id, into, mode):
        id = self.pick(id, "wrangled")
        target = self.pick(into, "generated") if into is not None and self.has("generated") else None
        name, editor = f"g{len(self.updated)}-{len(self.model[id].steps)}", self.editor(id)
        step, chosen = f"branchout to: '{name}' mode: {mode}", {name: target} if target else {}
        if entry := self.attempt(
            lambda: editor.add(step, datasets=chosen), circular=target and self.is_fed_by(id, target)
        ):
            target = target or self.newest()
            self.model.setdefault(target, Modelled("generated", self.model[id].flow))
            self.model[id].steps.append(("branch", target, mode))
            wrangled = {
                up: copy.deepcopy(self.model[up]) for up in self.upstream(id) if self.model[up].kind == "wrangled"
            }
            self.tasks.append(Task(id, target, mode, wrangled))
            self.workspace.branches.publish(id, entry)
            self.work()
            self.settle()

    @precondition(lambda self: self.has("imported"))
    @rule(id=picks, rows=st.none() | contents)
    def refresh(self, id, rows):
        id = self.pick(id, "imported")
        self.model[id].rows = rows or self.model[id].rows
        write(self.workspace.sources.locations(id)[0].path, self.model[id].rows)
        self.workspace.branches.refresh(id)
        self.work()
        self.settle()

    @precondition(lambda self: len(self.model) > 3)
    @rule(id=picks)
    def delete(self, id):
        id = self.pick(id)
        if any(id in dataset.reads + dataset.writes for dataset in self.model.values()):
            with pytest.raises(prepwork.PrepworkError, match="depend on it"):
                self.workspace.datasets.delete(id)
        elif not any(id in self.upstream(task.dataset, task.published) for task in self.tasks if task.dataset != id):
            self.workspace.datasets.delete(id)
            del self.model[id]
            self.tasks = [task for task in self.tasks if task.dataset != id]

    @invariant()
    def agrees(self):
        listed = {row.id: row for row in self.workspace.datasets.search()[0]}
        assert listed.keys() == self.model.keys()
        for id, dataset in self.model.items():
            users = {other.flow for other in self.model.values() if id in other.reads + other.writes}
            assert listed[id].in_flows == len((users | {dataset.flow}) - {None})
            if id in self.updated:
                assert (listed[id].updated_at > self.updated[id]) == (id in self.touched)
            self.updated[id] = listed[id].updated_at
            assert self.workspace.datasets.sample(id).view.to_frame().rows() == [(k, str(n)) for k, n in self.rows(id)]
            assert [batch.rows for batch in self.workspace.branches.batches(id)] == [
                len(batch.rows) for batch in dataset.batches
            ]
        self.touched.clear()


def write(path, rows):
    path.write_text("k,n\n" + "".join(f"{key},{n}\n" for key, n in rows))


def test_a_workspace_agrees_with_a_plain_model(tmp_path, work):
    numbers = itertools.count()
    quick = settings(max_examples=12, stateful_step_count=25, phases=[Phase.generate])  # shrinking takes minutes
    run_state_machine_as_test(lambda: Analyst(tmp_path / str(next(numbers)), work), settings=quick)
