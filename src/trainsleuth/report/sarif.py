"""A report as SARIF 2.1.0, which code-scanning services and editors read."""

import json
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

from trainsleuth.report.model import Finding, Location, Report
from trainsleuth.report.redaction import redacted

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)


def render_sarif(report: Report) -> str:
    report = redacted(report)
    rules = {finding.id: _rule(finding) for finding in report.findings}
    driver = {"name": "trainsleuth", "version": version("trainsleuth"), "rules": [*rules.values()]}
    notices = [{"level": "note", "message": _message(note)} for note in report.notes]
    notices += [
        {"level": "error", "message": _message(f"{check.id} failed: {check.reason}")}
        for check in report.checks
        if check.status == "errored"
    ]
    run = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notices}],
        "results": [_result(finding) for finding in report.findings],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)


def _rule(finding: Finding) -> dict[str, Any]:
    return {
        "id": finding.id,
        "shortDescription": {"text": finding.title},
        "fullDescription": {"text": finding.title},
        "help": {"text": f"{finding.fix} See `trainsleuth explain {finding.id}`."},
    }


def _result(finding: Finding) -> dict[str, Any]:
    return {
        "ruleId": finding.id,
        "level": finding.severity,
        "message": _message(f"{finding.title}: {'; '.join(finding.evidence)}. {finding.fix}"),
        "locations": [_location(finding.location)] if finding.location else [],
        "relatedLocations": [_location(place) for place in finding.related],
    }


def _message(text: str) -> dict[str, str]:
    """In a SARIF message, square brackets would make a link."""
    return {"text": text.replace("[", r"\[").replace("]", r"\]")}


def _location(place: Location) -> dict[str, Any]:
    physical: dict[str, Any] = {
        "artifactLocation": {"uri": quote(place.path, errors="surrogateescape")}
    }
    # GitHub shows no result without a region, which counts lines of the file: a notebook's JSON.
    physical["region"] = {"startLine": 1 if place.cell else place.line or 1}
    within = {"message": _message(f"cell {place.cell}, line {place.line}")} if place.cell else {}
    return {"physicalLocation": physical, **within}
