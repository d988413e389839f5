"""Fetching a sample should end, and should take a time that fits its size."""

from trainsleuth.checks import Findings, Rule, Skip, check
from trainsleuth.checks.run.endings import first_crash, stacks_of
from trainsleuth.evidence.run import Run
from trainsleuth.evidence.run.inputs import Loader
from trainsleuth.evidence.run.pulse import last_waits, loading_lines, stuck_line, time_of


@check("sample-never-loads")
def sample_never_loads(run: Run, rule: Rule) -> Findings:
    """No process was still fetching one sample when the run was given up."""
    crash = first_crash(run)
    rule.examined(run.facts(Loader))
    timed_out = crash and "DataLoader timed out" in crash.message
    if run.complete or (crash and not timed_out):
        return
    for _, wait in sorted(last_waits(run), key=lambda each: -each[1].seconds):
        # A stream may take long to fill its buffer, before the first step.
        is_long = wait.seconds >= rule.limit("seconds") and (wait.sample or run.steps)
        if wait.is_fetching and (timed_out or is_long):
            what = "sample {1} of {0}".format(*wait.sample) if wait.sample else "one batch"
            seen = rule.say("seen", what=what, seconds=wait.seconds)
            yield rule.finding(stuck_line(run, wait), seen, *stacks_of(run), related=wait.stack)
            return


@check("loader-too-slow")
def loader_too_slow(run: Run, rule: Rule) -> Findings:
    """The run does not spend most of its time in one line that fetches small samples."""
    for trainer in run.trainers:
        time = time_of(trainer)
        if not (time and time.batches and time.batch_size):
            raise Skip("no loader was timed")
        rule.examined()
        share, each = time.loading / time.seconds, time.loading / time.batches / time.batch_size
        size = time.batch_bytes / time.batch_size
        lines, whole = loading_lines(run, trainer)
        if (
            time.loading >= rule.limit("seconds")
            and share >= rule.limit("share")
            and each >= max(rule.limit("per_sample"), rule.limit("per_byte") * size)
            and lines
            and lines[0].seconds >= rule.limit("line_share") * whole
            # Otherwise it is only the loop, waiting for workers that were not seen.
            and lines[0].site not in {loader.site for loader in trainer.facts(Loader)}
        ):
            yield rule.finding(
                lines[0].site,
                rule.say("seen", share=share, seconds=time.seconds, each=1000 * each, size=size),
                rule.say("line", share=lines[0].seconds / whole),
            )
