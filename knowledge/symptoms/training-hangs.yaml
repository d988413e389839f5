id: training-hangs
title: The run hangs without an error
areas: [multi-gpu]
phrases:
  - training freezes
  - deadlock
  - hangs at the end of the first epoch
  - NCCL timeout
  - GPU at 100% with no progress
description: >-
  The processes are alive but no step completes. Usually one is waiting for another that has gone a
  different way.
fix: >-
  Compare the stacks of the processes, and look for the one that differs. `trainsleuth watch` records
  them, and `py-spy dump --pid PID` prints that of a process that is still running.
strength: published
sources: [bekman-ml-engineering]
checks:
  run:
    severity: warning
    limits: {seconds: 15}
    messages:
      seen: "no training step and no output for {seconds:.0f} s, after {steps:,} optimizer steps"
