id: loss-non-finite
title: The loss becomes NaN or infinite
areas: [numerics]
description: >-
  Once a NaN reaches the weights, every later value is NaN too, so only the first one is evidence.
  A loss that climbs beforehand points to the step size; one that is normal until the step before
  points to a single operation or batch. An occasional infinite gradient norm under fp16 loss
  scaling is routine, and so is a NaN return before any episode has ended.
fix: >-
  Rerun from before the first bad step under `trainsleuth diagnose` to find the first operation
  that is not finite. Do not hide it with nan_to_num.
phrases:
  - loss is nan
  - loss becomes nan after a few steps
  - loss goes to inf
  - nan in training
  - validation loss is nan
  - weights turned to nan
strength: published
sources: [bekman-ml-engineering, tobin-troubleshooting]
checks:
  logs:
    severity: error
    limits:
      rare: 0.02  # share of passing bad values that is only a note
    messages:
      seen: "{name} is {value}, and not finite in {count:,} of {total:,} values"
      before: "the values just before: {values}"
  run:
    severity: error
    messages:
      seen: "step {step}: backward was called on a loss of {value}"
      weights: "the weights were already NaN, so an earlier backward pass or update broke them"
      steep: "operations whose slope can be infinite are at {lines}"
