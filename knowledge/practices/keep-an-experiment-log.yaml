id: keep-an-experiment-log
title: Record every run, and why it was made
symptoms: [runs-disagree]
phrases:
  - cannot remember which settings worked
why: A result that cannot be tied to code, data and versions cannot be had again.
steps:
  - Store the commit, uncommitted changes, config, seed and package versions with each run.
  - Note the question, the expected answer and the outcome.
  - Work from a release or a pinned commit, not a branch in flux.
strength: published
sources: [rahtz-reproducing, thread-reddit-rl-tips]
