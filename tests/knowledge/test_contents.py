"""What the built-in knowledge must hold, and that the files made from it are current."""

import json
import re
import shlex
from pathlib import Path

import click
import jsonschema
import pytest
import yaml

from trainsleuth.catalog import load_catalog
from trainsleuth.catalog.files import refuse_repeated_keys
from trainsleuth.catalog.loader import KINDS, knowledge_folder
from trainsleuth.catalog.reference import generated_files
from trainsleuth.cli.main import main
from trainsleuth.errors import TrainsleuthError

CATALOG = load_catalog()
ROOT = Path(__file__).parents[2]
LESSONS = yaml.safe_load(Path(__file__).with_name("lessons.yaml").read_bytes())


def linked(section):
    return {entry_id for ids in LESSONS[section].values() for entry_id in ids}


@pytest.mark.parametrize("section", LESSONS)
def test_every_lesson_has_its_entries(section):
    assert [entry_id for entry_id in linked(section) if entry_id not in CATALOG] == []


@pytest.mark.parametrize(("section", "row"), [("threads", r"\| (?!lesson)"), ("corrections", "- ")])
def test_no_lesson_of_the_threads_is_left_out(shared, section, row):
    lessons = re.findall(f"^{row}(.*)", (shared / "seed-lessons.md").read_text(), re.MULTILINE)
    assert len(lessons) == len(LESSONS[section])
    assert all(map(str.startswith, lessons, LESSONS[section]))


def test_every_correction_is_reproduced():
    assert [i for i in linked("corrections") if not CATALOG.reproduction(i)] == []


def test_each_point_of_nuts_and_bolts_is_credited_to_it():
    cited = "schulman-nuts-and-bolts"
    assert [i for i in linked("nuts-and-bolts") if cited not in CATALOG[i].sources] == []


def test_a_contested_entry_gives_both_sides():
    assert [e.id for e in CATALOG if e.strength == "contested" and not e.dispute] == []


def test_every_command_in_an_entry_exists_with_its_options():
    texts = [cause.test.strip() for cause in CATALOG.causes.values()]
    texts += [symptom.fix for symptom in CATALOG.symptoms.values()]
    texts += [step for practice in CATALOG.practices.values() for step in practice.steps]
    lines = {line for text in texts for line in re.findall(r"(?:^|`)trainsleuth ([^`]+)", text)}
    assert len(lines) > 10
    for line in lines:
        name, *words = shlex.split(line.split(" -- ")[0].replace("'", ""))
        command = main.get_command(click.Context(main), name.rstrip(",."))
        assert command, line
        options = {option for parameter in command.params for option in parameter.opts}
        assert {word for word in words if word.startswith("--")} <= options, line


def test_generated_files_are_current():
    stale = [
        str(path)
        for path, text in generated_files(CATALOG).items()
        if not (ROOT / path).exists() or (ROOT / path).read_text(encoding="utf-8") != text
    ]
    assert stale == [], "run: python -m trainsleuth.catalog.reference"


@pytest.mark.parametrize("kind", KINDS)
def test_the_published_schema_accepts_every_entry_and_rejects_a_typo(kind):
    schema = json.loads(generated_files(CATALOG)[Path(f"docs/schema/{kind}.json")])
    validator = jsonschema.Draft202012Validator(schema)
    for file in (knowledge_folder() / kind).glob("*.yaml"):
        validator.validate(entry := yaml.load(file.read_bytes(), yaml.CSafeLoader))
    assert not validator.is_valid(entry | {"titel": ""})


def test_no_entry_repeats_a_key():
    for file in knowledge_folder().rglob("*.yaml"):
        refuse_repeated_keys(file, yaml.compose(file.read_bytes(), yaml.CSafeLoader))
    with pytest.raises(TrainsleuthError, match="given twice"):
        refuse_repeated_keys(file, yaml.compose("fix: a\nfix: b"))


@pytest.mark.parametrize("change", [{"sources": ()}, {"strength": "unsourced"}])
def test_an_entry_has_sources_or_says_that_it_has_none(change):
    entry = CATALOG["ablate"]
    with pytest.raises(ValueError, match="either sources or"):
        type(entry).model_validate(entry.model_dump() | change)


def test_every_listed_source_is_cited():
    cited = {source for entry in CATALOG for source in entry.sources if isinstance(source, str)}
    assert set(CATALOG.sources) - cited == set()
