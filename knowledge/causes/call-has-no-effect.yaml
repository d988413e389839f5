id: call-has-no-effect
title: A statement that should change the training state does nothing
symptoms: [weights-unchanged, loss-flat, evaluation-unstable]
supersedes: [optimizer-step-missing, zero-grad-missing, backward-missing]
phrases:
  - optimizer.step without parentheses
  - frozen layers still train
  - require_grad = False does not freeze
mechanism: >-
  Python accepts a method that is named and not called, a context manager that is built and
  not entered, and an assignment to any attribute. None of them reaches PyTorch.
supports:
  - The state that the line should change is the same after it.
refutes:
  - The state changes.
test: '`trainsleuth scan .`'
fix: >-
  Call the method, enter the context with `with`, or freeze with module.requires_grad_(False).
lookalikes:
  - Setting requires_grad on a parameter, as opposed to a module, does freeze it.
strength: unsourced
checks:
  code:
    severity: error
    messages:
      uncalled: '`{method}` has no parentheses, so it is never called'
      unentered: '`{context}()` acts only after `with` or as a decorator'
      misspelled: the flag is `requires_grad`; `{name}` is just a new attribute
      module: '`{model}` is a module, and its parameters ignore a `requires_grad` set on it'
