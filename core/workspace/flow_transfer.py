"""Flows to flow files and back, and copies of flows."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from sqlmodel import Session, col, select

from ..catalog.catalog import added, fetch
from ..catalog.tables import Branch, Dataset, DatasetKind, Flow, Link
from ..errors import PrepworkError
from ..jobs.lineages import batches_of, input_of, recipe_of, variables_of
from ..matching import distinct_names
from ..recipes.flow_file import DatasetSection, FlowFile, GeneratedSection, SourceSection
from ..recipes.recipe import Recipe
from ..steps.branchout import BranchOut
from ..storage.names import file_name
from ..storage.outputs import Output
from ..storage.patterns import has_wildcards
from ..storage.stores import is_url
from ..variables import with_defaults
from .flow_runs import Resolved
from .flows import datasets_of, new_flow
from .links import new_generated, new_wrangled, save_version
from .parts import Parts, checked_folder, checked_name


def export_flow(parts: Parts, flow_id: int) -> str:
    """With every dataset that it needs, from whichever flow. Files are named without their place on this machine."""
    with parts.catalog.reading() as session:
        flow, own = fetch(session, Flow, flow_id), datasets_of(session, flow_id)
        datasets = _with_all_feeders(session, own)
        names = dict(zip(datasets, distinct_names([d.name for d in datasets.values()], "{} {}", 2), strict=True))
        outputs = dict(zip(names, distinct_names(map(file_name, names.values())), strict=True))
        files = _short_names([parts.home.place(file) for dataset in datasets.values() for file in dataset.files])
        file = FlowFile(name=flow.name, variables=_variables(session, datasets.values()), sources={}, datasets={})
        links = session.exec(select(Link).where(col(Link.dataset_id).in_(datasets))).all()
        passes_on = {link.dataset_id if link.writes else link.other_id for link in links}
        for id, dataset in datasets.items():
            about = {"description": dataset.description, "folder": dataset.folder}
            is_result = dataset in own and (dataset.kind == DatasetKind.GENERATED or id not in passes_on)
            saved = [_portable(Output.model_validate(output)) for output in dataset.outputs if dataset in own]
            written = saved or [f"{outputs[id]}.csv"] * is_result
            if dataset.kind == DatasetKind.IMPORTED:
                paths = [files[parts.home.place(path)] for path in dataset.files]
                file.sources[names[id]] = SourceSection(files=paths, options=dataset.options, **about)
            elif dataset.kind == DatasetKind.GENERATED:
                order = [names[writer] for writer in _writers_in_order(session, id) if writer in names]
                file.generated[names[id]] = GeneratedSection(order=order, outputs=written, **about)
            else:
                recipe, upstream = (
                    recipe_of(session, dataset.version_id),
                    input_of(session, dataset, dataset.input_id or 0),
                )
                meant = {
                    name: names[other] for name, other in recipe.datasets.items() if names.get(other, name) != name
                }
                file.datasets[names[id]] = DatasetSection(
                    source=names[upstream.id],
                    recipe=recipe.to_wrangle(),
                    names=meant,
                    outputs=written,
                    **about,
                )
    return file.to_toml()


def import_flow(parts: Parts, text: str | bytes, data: Path) -> Flow:
    """Its sources point under `data`, whether or not the files are there yet. Nothing runs until someone runs it."""
    file, user = FlowFile.parse(text, "The flow file"), parts.user
    resolved = Resolved(file, data, parts.home)  # checks it all first
    with parts.catalog.writing() as session:
        flow, made = new_flow(session, file.name or "Imported flow", user), {}
        flow.variables = resolved.variables
        for name, source in resolved.sources.items():
            dataset = Dataset(
                kind=DatasetKind.IMPORTED, name=checked_name(name, "dataset"), owner=user, created_by=user
            )
            dataset.files, dataset.options = (
                [with_defaults(p, resolved.variables) for p in source.places],
                source.options.given(),
            )
            made[name] = added(session, dataset)
        for name in resolved.generated:
            made[name] = new_generated(session, flow.id, "", name, user)
        for name, lineage in resolved.wrangled.items():  # each comes after those that it reads
            section = file.datasets[name]
            made[name] = new_wrangled(session, made[section.source].id, flow.id, name, user)
            made[name].outputs = [output.given() for output in resolved.outputs(name) if not output.is_local]
            ids = {n: made[section.names.get(n, n)].id for entry in lineage.recipe.entries for n in entry.datasets}
            save_version(session, made[name], replace(lineage.recipe, datasets=ids), made[section.source].id, user)
        for target in resolved.generated:  # first runs take tasks in the order in which they were made
            for name, index in resolved.tasks_into(target):
                entry_id = resolved.wrangled[name].recipe.entries[index].id
                session.add(
                    Branch(dataset_id=made[name].id, entry_id=entry_id, target_id=made[target].id, created_by=user)
                )
        for name, described in (file.sources | file.generated | file.datasets).items():
            made[name].description, made[name].folder = described.description, checked_folder(described.folder)
    return flow


def copy_flow(parts: Parts, flow_id: int) -> Flow:
    """Its recipes, with empty generated datasets of their own. Branch Outs into other flows are disabled."""
    with parts.catalog.writing() as session:
        flow = new_flow(session, f"{fetch(session, Flow, flow_id).name} copy", parts.user)
        flow.variables = fetch(session, Flow, flow_id).variables
        originals = datasets_of(session, flow_id)
        copies = {
            d.id: new_wrangled(session, d.input_id, flow.id, d.name, parts.user)
            if d.input_id
            else new_generated(session, flow.id, d.folder, d.name, parts.user)
            for d in originals
        }
        ids = {id: copy.id for id, copy in copies.items()}
        for original in originals:
            copy = copies[original.id]
            copy.description, copy.folder = original.description, original.folder
            if original.input_id:
                recipe = _redirected(recipe_of(session, original.version_id), ids)
                copy.version_id = None  # its history starts here
                save_version(session, copy, recipe, ids.get(original.input_id, original.input_id), parts.user)
        tasks = select(Branch).where(col(Branch.dataset_id).in_(ids), col(Branch.target_id).in_(ids))
        for task in session.exec(tasks.order_by(col(Branch.id))).all():  # so that the batches come in the same order
            own, target = ids[task.dataset_id], ids[task.target_id]
            session.add(Branch(dataset_id=own, entry_id=task.entry_id, target_id=target, created_by=parts.user))
    return flow


def _redirected(recipe: Recipe, ids: Mapping[int, int]) -> Recipe:
    entries = tuple(
        replace(entry, enabled=False)
        if isinstance(entry.step, BranchOut) and recipe.datasets[entry.step.to] not in ids
        else entry
        for entry in recipe.entries
    )
    return Recipe(entries, recipe.types, {name: ids.get(id, id) for name, id in recipe.datasets.items()})


def _with_all_feeders(session: Session, datasets: list[Dataset]) -> dict[int, Dataset]:
    ids = [dataset.id for dataset in datasets]
    for id in ids:
        reads = select(Link.other_id).where(Link.dataset_id == id, ~col(Link.writes))
        ids += [
            other
            for other in dict.fromkeys([*session.exec(reads), *_writers_in_order(session, id)])
            if other not in ids
        ]
    targets = session.exec(select(Link.other_id).where(col(Link.dataset_id).in_(ids), col(Link.writes)))
    return {id: fetch(session, Dataset, id) for id in sorted({*ids, *targets})}


def _writers_in_order(session: Session, target_id: int) -> list[int]:
    """As their first batches are."""
    writers = session.exec(select(Link.dataset_id).where(Link.other_id == target_id, col(Link.writes))).all()
    branches = (session.get(Branch, batch.branch_id or 0) for batch in batches_of(session, target_id))
    first = [branch.dataset_id for branch in branches if branch and branch.dataset_id in writers]
    return list(dict.fromkeys([*first, *sorted(writers)]))


def _variables(session: Session, datasets: Iterable[Dataset]) -> dict[str, str]:
    found: dict[str, str] = {}
    for name, value in (variable for dataset in datasets for variable in variables_of(session, dataset).items()):
        if found.setdefault(name, value) != value:
            raise PrepworkError(f'The flows that this one reads give "{name}" other values, and a file holds one.')
    return found


def _portable(output: Output) -> str | dict[str, Any]:
    given = (output.but(path=Path(output.path).name) if output.is_local else output).given()
    return given["path"] if list(given) == ["path"] else given


def _short_names(places: list[str]) -> dict[str, str]:
    """A file's name, with as many of its folders as it takes to tell it from the others, or as a pattern spans."""

    def short(path: Path) -> str:
        rivals = [other for other in map(Path, places) if other != path and other.name == path.name]
        depth = next(n for n in range(1, len(path.parts) + 1) if all(o.parts[-n:] != path.parts[-n:] for o in rivals))
        wild = [n for n in range(1, len(path.parts)) if has_wildcards(path.parts[-n]) and not path.exists()]
        return "/".join(path.parts[-max([depth, *wild]) :])

    return {place: place if is_url(place) else short(Path(place)) for place in places}
