"""What release 33709c9 stored opens whole, and gives the findings that it gave then.

The archive holds that release's records of faults planted in this suite's programs, each with the
findings that it made of them, and a project with its diagnosis and its conversation.
"""

import json
import tarfile
from pathlib import Path

import pytest

from trainsleuth.assistant.chat.conversation import Conversation, Patch, find_conversation
from trainsleuth.diagnosis.case import Case
from trainsleuth.diagnosis.diagnose import diagnose
from trainsleuth.diagnosis.history import last_diagnosis
from trainsleuth.evidence.run import read_record
from trainsleuth.views.rendering import as_json, as_text
from trainsleuth.views.show import NO_SNAPSHOTS, TOPICS, show

ARCHIVE = Path(__file__).with_name("format-1.tar.xz")
with tarfile.open(ARCHIVE) as listed:
    FAULTS = sorted(Path(name).parent.name for name in listed.getnames() if "findings" in name)


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.mark.parametrize("fault", FAULTS)
def test_a_record_gives_its_findings(stored, fault):
    record = stored / "records" / fault
    report = diagnose(Case.open(record), record=record, keep=lambda *_: None)
    found = [[finding.id, str(finding.location)] for finding in report.alarms]
    assert found == json.loads((record / "findings.json").read_text())
    assert not any("damaged" in note for note in report.notes)


@pytest.mark.parametrize("topic", TOPICS)
def test_show_says_that_it_has_no_snapshots(stored, topic):
    page = show(read_record(stored / "records" / "graph-cut"), topic)
    assert NO_SNAPSHOTS in as_text(page) and json.loads(as_json(page))["topic"] == topic


def test_a_diagnosis_opens(stored):
    diagnosis = last_diagnosis(stored / "project")
    assert diagnosis.command == ["python", "train.py"]
    assert diagnosis.report.alarms and diagnosis.trial.scores


def test_a_conversation_opens(stored):
    path = find_conversation(stored / "project", None)
    conversation = Conversation.read(path)
    assert len(conversation.entries) == len(path.read_text().splitlines()) - 1
    assert len(list(conversation.of_kind(Patch))) == 1
