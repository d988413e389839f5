id: run-not-repeatable
title: Two runs with the same seed differ, so some randomness is not seeded
symptoms: [runs-disagree, runs-diverge]
frequency: common
phrases: [different results with the same seed, manual_seed has no effect, not deterministic, cannot reproduce a run]
mechanism: >-
  Seeding torch leaves other sources free: a generator made without a seed, an environment's own, the order
  of a set of strings, or a kernel that adds in no fixed order. One different bit grows into another run.
supports: [The first batch or the first weights differ between two runs.]
refutes: [Two runs give the same losses bit for bit.]
test: "`trainsleuth probe determinism -- COMMAND`"
fix: >-
  Seed every generator and environment, sort sets and file listings before use, and on a GPU call
  torch.use_deterministic_algorithms(True) while you debug.
lookalikes:
  - Runs with different seeds differ by design; measure that with `trainsleuth compare`.
strength: published
sources: [karpathy-recipe, henderson-matters]
checks:
  probe:
    severity: warning
    messages:
      parted: "the runs part at step {step}, where the losses are {one:.9g} and {other:.9g}"
      start: the model's weights already differ before its first update
      inputs: the weights are the same and the model's inputs differ, so look at the data's order or content
      loss: the weights and inputs are the same, so look at the targets, sampling in the model, or a kernel
      update: the last loss was the same and the weights now differ, so look at the backward pass or optimizer
      unseeded_title: The script sets no torch seed, so it repeats only when given one
      unseeded: the runs agree once the probe seeds torch, numpy and random, but torch.manual_seed is never called
