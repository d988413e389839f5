id: optimizer-recreated
title: The optimizer is made anew for every step, so its state is always reset
symptoms: [loss-noisy, metric-plateau, learns-slowly]
frequency: rare
structural: true
phrases:
  - optimizer created inside the training loop
mechanism: >-
  Adam's first step moves every weight by the full rate, in the direction of its gradient's sign.
  An optimizer that only ever takes its first step has no momentum and never settles.
supports:
  - The step count in the optimizer's state is always 1.
refutes:
  - One optimizer object lasts for many steps.
test: "`trainsleuth diagnose . -- COMMAND`"
fix: Make the optimizer once, before the loop. To change the rate, use a scheduler.
lookalikes:
  - Federated and meta-learning make one for each round of several local steps.
  - Plain SGD without momentum has no state to lose.
strength: published
sources: [pytorch-optim]
checks:
  run:
    severity: warning
    limits: {steps: 6}
    messages:
      seen: "{count} {name} optimizers for the same parameters, each used for one step"
  code:
    severity: warning
    messages:
      seen: "{optimizer} is built on every turn of the loop, for the same model"
