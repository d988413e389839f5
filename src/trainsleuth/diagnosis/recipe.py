"""Sets a project's settings beside a published recipe."""

from pathlib import Path

from trainsleuth.catalog.recipes import find_recipe
from trainsleuth.checks.registry import run_checks
from trainsleuth.diagnosis.case import Case
from trainsleuth.diagnosis.conclude import conclude
from trainsleuth.errors import TrainsleuthError
from trainsleuth.evidence.code.files import MOST_BYTES, find_files, name_of
from trainsleuth.evidence.hyperparameters import SUFFIXES, Origin, Stated, as_value, read_stated
from trainsleuth.evidence.recipe import Pairing, SideBySide, set_side_by_side, show
from trainsleuth.evidence.run import read_record
from trainsleuth.report import Location, Report, Table

_MOST_VALUES_SHOWN = 3


def compare_with_recipe(
    name: str, path: Path, actors: int | None = None, record: Path | None = None
) -> Report:
    """`path` is a project folder or one of its files."""
    case = Case.open(path.parent if path.is_file() else path)
    recipe = find_recipe(name, case.settings.knowledge)
    stated, unread = _read_file(path) if path.is_file() else _read_project(case)
    if record:
        stated += _read_record(record)
    sides = set_side_by_side(recipe, stated, actors)
    part = run_checks("recipe", sides, case.catalog)
    part.tables = _tables(sides)
    part.notes = [*unread, *_remarks(sides)]
    part.notes += [f"Source: {s.title}, {s.url}" for s in case.catalog.sources_of(recipe)]
    return conclude(case, [part])


def _read_file(file: Path) -> tuple[list[Stated], list[str]]:
    if file.suffix not in SUFFIXES:
        raise TrainsleuthError(f"{file}: settings are read from {', '.join(SUFFIXES)} files")
    return read_stated(file, file.name), []


def _read_project(case: Case) -> tuple[list[Stated], list[str]]:
    stated: list[Stated] = []
    skipped: dict[str, str] = {}
    unread = []
    for file in find_files(case.root, case.root, case.settings.exclude, skipped):
        try:
            # A large JSON or YAML file is data.
            if file.suffix in SUFFIXES and file.stat().st_size <= MOST_BYTES[file.suffix]:
                stated += read_stated(file, name_of(file, case.root))
        except (TrainsleuthError, OSError) as error:
            unread.append(f"Not read: {error}")
    return stated, unread + [f"Not read: {name}: {reason}" for name, reason in skipped.items()]


def _read_record(folder: Path) -> list[Stated]:
    configs = read_record(folder).configs
    if not configs:
        raise TrainsleuthError(f"{folder}: no recorded settings in this folder")
    return [
        Stated(name.rpartition(".")[2], value, Origin.RUN, *(config.site or (str(folder), None)))
        for config in configs
        for name, raw in config.values.items()
        if (value := as_value(raw)) is not None
    ]


def _tables(sides: SideBySide) -> list[Table]:
    recipe = sides.recipe
    tables = [
        Table(
            title=f"{recipe.title}. {recipe.scope}",
            columns=["setting", "recipe", "project", "verdict", "where"],
            rows=[row for pairing in sides.pairings for row in _rows(pairing)],
        )
    ]
    if recipe.design:
        rows = [[choice] for choice in recipe.design]
        tables.append(Table(title="To compare by reading", columns=["in the recipe"], rows=rows))
    return tables


def _rows(pairing: Pairing) -> list[list[str]]:
    start = [pairing.name, show(pairing.published)]
    rows = []
    for setting in pairing.stated[:_MOST_VALUES_SHOWN]:
        if pairing.agrees(setting.value):
            verdict = "same"
        else:
            verdict = "differs" if pairing.tolerates(setting.value) else "differs, and matters"
        where = f"{Location(path=setting.path, line=setting.line)} {setting.name}"
        rows.append([*start, show(setting.value), verdict, where])
    if (more := len(pairing.stated) - len(rows)) > 0:
        rows.append([*start, f"{more} more", "", "name one file to narrow it"])
    return rows or [[*start, "", "not found", ""]]


def _remarks(sides: SideBySide) -> list[str]:
    actors = sides.recipe.actors
    if not actors:
        return []
    if not sides.actors:
        return ["The number of actors was not found. Give --actors to scale the recipe to it."]
    if sides.actors > actors.few:
        return [f"The epsilon ladder is scaled to {sides.actors} actors."]
    ladder = show(tuple(actors.ladder(sides.actors)))
    return [
        f"Scaled to {sides.actors} actors. {actors.few_note} The paper's ladder gives {ladder}."
    ]
