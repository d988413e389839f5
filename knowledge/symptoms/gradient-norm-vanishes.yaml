id: gradient-norm-vanishes
title: The gradient norm vanishes
areas: [numerics]
description: >-
  The norm is zero, or nearly, while there is still loss to remove, so training has stopped. Units
  have died or saturated, the graph is cut, or every advantage is zero. A norm that is logged
  after zero_grad is zero too, but then the loss still falls.
fix: >-
  Run `trainsleuth diagnose` on the training command to see which layers get no gradient.
phrases:
  - grad_norm is 0.0
  - gradients are all zero
  - tiny gradients
  - vanishing gradients
  - gradient norm goes to zero
strength: published
sources: [goodfellow-methodology, ivanov-37-reasons]
checks:
  logs:
    severity: warning
    limits:
      points: 5
      tiny: 1.0e-7
      converged: 0.001  # with a loss below this, no gradient is needed
    messages:
      seen: "{name} is at most {largest:.3g} in the last {count:,} values"
