id: backward-missing
title: The optimizer steps, but backward is never called
symptoms: [loss-flat, weights-unchanged, loss-stuck-at-chance, return-flat]
frequency: rare
structural: true
supersedes: [parameters-get-no-gradient, parameters-never-move, graph-cut]
phrases:
  - loss.backward without parentheses
  - loss is exactly the same every epoch
mechanism: An optimizer passes over parameters that have no gradient, without a word.
supports:
  - Every `.grad` is None when `step` is called.
refutes:
  - Gradients are set, by backward or by hand, before the step.
test: "`trainsleuth diagnose . -- COMMAND`"
fix: Call `loss.backward()`, with its parentheses, between `zero_grad` and `step`.
lookalikes:
  - Gradients from `torch.autograd.grad` that are assigned to `.grad`.
strength: published
sources: [pytorch-optim]
checks:
  run:
    severity: error
    limits: {steps: 3}
    messages:
      seen: "in {steps} sampled optimizer steps, no backward pass and no gradient"
  code:
    severity: error
    messages:
      seen: '`{optimizer}` steps, and nothing in the project calls backward'
