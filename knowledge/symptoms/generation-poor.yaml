id: generation-poor
title: The loss is low but the generated text is bad
areas: [llm, rlhf]
phrases:
  - outputs gibberish
  - generates garbage
  - repeats the same token or phrase
  - empty output
  - good teacher-forced loss but nonsense at inference
  - copies the input
  - text is full of repeats
description: >-
  The loss scores one token given the true prefix, while generation feeds the model its own output.
  Faults in masks, shifts and prompts can leave the first intact and ruin the second.
fix: >-
  Generate greedily from the exact token ids of a training prompt. If that fails, the fault is in
  training; if it works, in how prompts are built.
strength: published
sources: [unsloth-troubleshooting]
