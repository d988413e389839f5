"""Libraries that are not as they were released."""

from trainsleuth.checks.registry import Findings, Rule, Skip, check
from trainsleuth.evidence.run import Run
from trainsleuth.evidence.run.data import LibraryEdit
from trainsleuth.report.summary import counted

_EDITS_SHOWN = 5


def library_edits(run: Run) -> list[LibraryEdit]:
    """Each edit once, however many processes saw it."""
    return list({(edit.path, edit.line): edit for edit in run.facts(LibraryEdit)}.values())


def describe_edit(edit: LibraryEdit) -> str:
    if not edit.release:
        return f"{edit.path} does not have the hash that it was installed with"
    now, was = (f"`{code}`" if code else "nothing" for code in (edit.now, edit.was))
    return f"{edit.path}:{edit.line} has {now} where {edit.package} {edit.version} has {was}"


@check("library-edited")
def library_edited(run: Run, rule: Rule) -> Findings:
    """Libraries are as they were released."""
    if not run.trainers:
        raise Skip("no training step was seen")
    rule.examined()
    edits = library_edits(run)
    for package in dict.fromkeys(edit.package for edit in edits):
        first, *others = own = [edit for edit in edits if edit.package == package]
        title = rule.say(
            "copy" if first.release else "installed",
            package=package,
            version=first.version,
            places=counted(len(own), "place" if first.release else "file"),
        )
        lines = map(describe_edit, own[:_EDITS_SHOWN])
        yield rule.finding(first, *lines, title=title, related=others[:_EDITS_SHOWN])
