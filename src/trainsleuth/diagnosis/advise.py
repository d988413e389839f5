"""Ranked causes from a user's own words, a pasted error or a row of numbers."""

from collections.abc import Iterator
from dataclasses import replace

from trainsleuth.catalog import Catalog
from trainsleuth.diagnosis.case import Case
from trainsleuth.diagnosis.hypotheses import suggest
from trainsleuth.diagnosis.next_steps import next_steps
from trainsleuth.diagnosis.pasted import examine_pasted
from trainsleuth.errors import TrainsleuthError
from trainsleuth.report import Hypothesis, Report

_CITED = 3
_LONGEST_PASTE = 1_000_000


def advise(case: Case) -> Report:
    """Answer `case.symptom`. Words prove nothing, so the report has hypotheses and no findings."""
    if not case.symptom or not case.symptom.strip():
        raise TrainsleuthError("describe what you see, or paste an error or a row of numbers")
    seen, words = examine_pasted(case, case.symptom[-_LONGEST_PASTE:])
    case = replace(case, symptom=words if any(map(str.isalpha, words)) or not seen.series else None)
    hypotheses = suggest(case, seen)
    notes = [f"The numbers show: {f.title}. {'; '.join(f.evidence)}." for f in seen.findings]
    if seen.series and not notes:
        notes.append("The numbers show no fault by themselves.")
    notes += [*next_steps(case, seen), *_sources(case.catalog, hypotheses[:_CITED])]
    return Report(hypotheses=hypotheses, series=seen.series, notes=notes)


def _sources(catalog: Catalog, hypotheses: list[Hypothesis]) -> Iterator[str]:
    for number, hypothesis in enumerate(hypotheses, 1):
        for source in catalog.sources_of(catalog[hypothesis.id])[:1]:
            yield f"Source for {number}: {source.title}, {source.url}"
    yield "`trainsleuth explain ID` gives the evidence for and against a cause, and its fix."
