id: loss-zero
title: The loss is exactly zero
description: >-
  A loss that is zero from the start has nothing in it: no label counts, or the target is the
  prediction. One that drops to zero at once has saturated, has found the answer in its input, or
  is a NaN that the logger replaced. A loss that shrinks until it rounds to zero has converged,
  and a policy-gradient loss such as GRPO's is zero by construction on fresh samples.
fix: >-
  Decode one batch with its labels and count those that enter the loss. For preference pairs,
  check whether length or format alone tells the two answers apart.
phrases:
  - loss is 0.0 from the first step
  - training loss drops to zero immediately
  - loss 0.000 and the model learns nothing
  - zero loss
strength: published
sources: [unsloth-troubleshooting]
checks:
  logs:
    severity: warning
    limits:
      points: 3
      converged: 0.05  # a loss that was below this has only been rounded to zero
    messages:
      always: "{name} is exactly 0 in all {count:,} values"
      drops: "{name} drops from {before:.4g} to exactly 0, and stays there for {count:,} values"
      margin: "{name} reaches {end:.4g}, where the sigmoid has no gradient left"
