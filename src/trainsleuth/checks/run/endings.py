"""A run that was not seen to train, or did not end well, never gets a clean bill of health."""

import re
import signal

from trainsleuth.checks import Findings, Rule, Skip, check
from trainsleuth.evidence.run import Run
from trainsleuth.evidence.run.core import Crash, Ending, Interrupted, Site
from trainsleuth.evidence.run.pulse import last_waits, stuck_line

_SIGNALLED = 128
_MOST_STACKS = 16
# The user or the scheduler asked for these endings.
_ASKED_FOR = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_ERROR_LINE = re.compile(
    r"^(?:\[rank\d+\]: )?([\w.]*(?:Error|Exception)\b.*|.*: error: .*|.*can't open file.*)$",
    re.MULTILINE,
)
_FRAME = re.compile(r'File "(.+?)", line (\d+)')


def _ending(run: Run) -> Ending:
    if not run.ending:
        raise Skip("the run has not ended" if run.processes else "no training step was seen")
    return run.ending


def first_crash(run: Run) -> Crash | None:
    """From the record, or else from what the command printed, as some frameworks exit by hand."""
    ending = _ending(run)
    if ending.blocked:
        raise Skip("the guard of the trial run ended it early")
    if ending.stopped or ending.status == 0 or ending.status - _SIGNALLED in _ASKED_FOR:
        return None
    crashes = [crash for crash in run.facts(Crash) if "ChildFailed" not in crash.error]
    if crashes:
        return crashes[0]
    tail = run.output[-20_000:]
    lines = [line for line in _ERROR_LINE.findall(tail) if "ChildFailed" not in line]
    if not lines:
        return None
    error, _, message = lines[-1].partition(": ")
    files = run.executed_files
    frames = [(path, int(line)) for path, line in _FRAME.findall(tail)][::-1]
    stack = [
        Site(file, line) for path, line in frames for file in files if path.endswith(f"/{file}")
    ]
    return Crash(step=run.steps + 1, error=error, message=message, stack=stack)


@check("training-crashes")
def crashes(run: Run, rule: Rule) -> Findings:
    """The command ends without an error."""
    ending, crash = _ending(run), first_crash(run)
    rule.examined()
    number = ending.status - _SIGNALLED
    if crash:
        yield rule.finding(crash.stack[0] if crash.stack else None, describe(crash))
    elif ending.stopped or ending.status == 0:
        return
    elif number in set(signal.Signals):
        name = signal.Signals(number).name
        yield rule.finding(
            None,
            rule.say("killed", signal=name, steps=run.steps),
            title=rule.say("killed-title", signal=name),
            fix=rule.say("killed-fix"),
            severity="warning" if number in _ASKED_FOR else None,
        )
    else:
        last = (run.output.strip().splitlines() or [""])[-1][:200]
        yield rule.finding(
            None,
            rule.say("status", status=ending.status, last=last),
            title=rule.say("status-title"),
            fix=rule.say("status-fix"),
        )


def describe(crash: Crash) -> str:
    sample = f", for sample {crash.sample[1]} of {crash.sample[0]}" if crash.sample else ""
    return f"{crash.error}: {(crash.message.strip().splitlines() or [''])[0][:300]}{sample}"


@check("training-hangs")
def hangs(run: Run, rule: Rule) -> Findings:
    """The command keeps making progress."""
    ending = _ending(run)
    rule.examined()
    if ending.stopped and ending.idle_seconds > max(rule.limit("seconds"), ending.seconds / 2):
        places = [fact.site for fact in run.facts(Interrupted)]
        evidence = rule.say("seen", seconds=ending.idle_seconds, steps=run.steps)
        places = [*(stuck_line(run, wait) for _, wait in last_waits(run)), *places]
        yield rule.finding(next(filter(None, places), None), evidence, *stacks_of(run))


def stacks_of(run: Run) -> list[str]:
    """Where each process was that had stopped moving."""
    lines = []
    for process, wait in last_waits(run)[:_MOST_STACKS]:
        main = "the main process" if process.header.rank is None else f"rank {process.header.rank}"
        who = main if wait.worker is None else f"worker {wait.worker}"
        stack = ", called from ".join(map(str, wait.stack)) or "no line of the project's"
        lines.append(f"{who} (pid {process.header.pid}) was in {wait.function}, at {stack}")
    return lines


@check("training-not-seen")
def not_seen(run: Run, rule: Rule) -> Findings:
    """Some training step is seen."""
    rule.examined(run.trainers)
    if not run.trainers and (ending := _ending(run)) and (ending.status == 0 or ending.stopped):
        yield rule.finding(None, rule.say("no-step" if run.processes else "no-torch"))
