id: evaluation-unstable
title: The same model scores differently each time it is evaluated
areas: [evaluation]
phrases:
  - validation accuracy fluctuates wildly
  - different predictions for the same input
  - validation loss jumps around between epochs
  - inference is not deterministic
  - test result changes on every run
  - prediction is different on each run
description: >-
  Scores swing between evaluations by more than the weights have changed, or differ for one
  checkpoint on one set.
fix: >-
  Evaluate one checkpoint twice on the same samples. If the scores differ, find the randomness; if
  not, compare the swing with the sampling error of the set.
strength: published
sources:
  - title: 'PEFT: Troubleshooting'
    url: https://huggingface.co/docs/peft/developer_guides/troubleshooting
  - ivanov-37-reasons
