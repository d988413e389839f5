id: result-never-used
title: A layer's result is never used, because the next step takes the wrong variable
symptoms: [metric-plateau, worse-than-reference]
phrases:
  - the layer has no effect on the output
  - its gradient is None
  - x used where out was meant
mechanism: >-
  forward computes a value and then goes on from the input. The layer runs, costs time, and
  changes neither the output nor its own weights.
supports:
  - The layer's parameters have no gradient after backward.
refutes:
  - The value reaches the output, or is wanted for a side effect.
test: '`trainsleuth scan .`'
fix: Pass the result on, or delete the line.
lookalikes:
  - A pass that only updates running statistics or a cache.
strength: unsourced
checks:
  code:
    severity: warning
    messages:
      seen: '`{name}` is computed and never read, while `{source}` goes on to the output'
