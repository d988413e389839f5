"""Which facts are in doubt when a part of the recorder has failed."""

from fnmatch import fnmatchcase

from trainsleuth.evidence.run.core import Failure, Run

_KINDS_BY_SENSOR = {
    "Adapters": "lm_adapter* lm_frozen_tokens lm_merge lm_saved",
    "Averaging": "self-average",
    "Axes": "attention-axis axis-moved positions-along-batch",
    "Batches": "batch",
    "Broadcasts": "broadcast",
    "CheckpointFiles": "checkpoint-file",
    "Config": "config imports",
    "Crash": "crash interrupted",
    "Credit": "lm_baseline lm_placement lm_ratio",
    "Evaluated": "norm-statistics weights-in-use",
    "ExchangedTargets": "target-pair",
    "Generate": "lm_rollout",
    "Gradients": "gradients",
    "InformationFlow": "information-flow",
    "LastStep": "last-step",
    "Layout": "sequence-layer",
    "Leaks": "nearest-input",
    "Lexicon": "lm_*",
    "Libraries": "library_edit",
    "LoadedLayers": "loaded_layers",
    "Loaders": "loader sampler-pass seed-repeated",
    "Loading": "load refill snapshot-is-live",
    "LossCalls": "given-probabilities label-range loss-call",
    "LossValues": "kept-graphs loss",
    "Modes": "dropout-in-eval-mode modes",
    "NonFinite": "non-finite",
    "OpenedFiles": "opened_file",
    "Padding": "lm_padding",
    "Pairs": "pairs",
    "Passes": "lm_pass",
    "Picks": "odd-pick",
    "Preferences": "lm_pass",
    "Pretrained": "first_confusion id_shift input_search layer_search lost_ids",
    "Reach": "cut frozen-parameters idle-parameters",
    "Recall": "recalled-rows training-rows",
    "Reinforcement": "rl.*",
    "Relabelling": "relabelled",
    "Replay": "lm_replay",
    "Rollouts": "lm_rollout",
    "Rows": "dataset_rows",
    "SamplingLoops": "lm_rollout",
    "Schedule": "last-rate plateau-step rate",
    "Sizes": "model-size",
    "Snapshot": "snapshot",
    "Snapshots": "snapshot",
    "LineTracer": "snapshot",
    "Softmaxes": "softmax-axis squashed-twice",
    "Stalls": "rank stall",
    "StoredSamples": "mask-alignment sample-changed",
    "Terms": "constant-term",
    "Thresholds": "half-threshold",
    "Tokens": "token-targets",
    "Units": "activation hidden-weights",
    "Updates": "optimizer update rl.*",
    # No check reads the snapshots.
    **dict.fromkeys(("Arrays", "Describer", "LineTracer", "Snapshots", "Vocabularies"), ""),
    "trace of an RL update": "rl.*",
    "watch on an environment": "rl.*",
}
"""Any other part is taken for the recorder's core, on which every fact depends."""


def failed_source(run: Run) -> str | None:
    """A part that failed, and that writes facts of a kind read since `Run.forget_reads`."""
    for process in run.processes:
        read = process.kinds_read - {Failure.kind}
        for failure in process.facts(Failure):
            patterns = _KINDS_BY_SENSOR.get(failure.part.partition(".")[0], "*").split()
            if any(fnmatchcase(kind, pattern) for kind in read for pattern in patterns):
                return failure.part
    return None
