id: runs-diverge
title: Two runs that should agree give different results from the same inputs
phrases:
  - it used to work
  - worse after a refactoring
  - regression since an earlier commit
  - my port does not match the reference implementation
description: >-
  A rewrite, a port, a flag or a library upgrade that should change nothing does change the numbers. Equal
  mathematics need not give equal bits, so only a difference well beyond rounding counts.
fix: >-
  If the difference is not intended, make this side compute what the other does. `trainsleuth diff --at REV -- COMMAND`
  names the first line that differs, and the next one after each fix.
strength: published
sources:
  - title: Numerical accuracy (PyTorch documentation)
    url: https://docs.pytorch.org/2.0/notes/numerical_accuracy.html
checks:
  diff:
    severity: warning
    limits: {steps: 4, doubt: 2}
    messages:
      parted: "{when}: {stage} is {own}, and in {label} {other}{how}"
      after_training: after training
      read: "{site} is the same on both sides, and is given {name} = {own} against {other}{how}"
      written: "{site} is the same on both sides, and gives {name} = {own} against {other}{how}"
      settings: "the settings differ: {listed}"
      other_side: "{label} has, at {site}: {text}"
      missing: "only {label} has, at {site}: {text}"
      inferred: this change was not seen to make the value; it is the likeliest of those that ran
      no_change: no changed line accounts for it, so look at the data, the settings or the libraries
      tipped: the runs differ by rounding, which may by itself have tipped them apart at step {step}
      later_title: Another change gives other values too
      random_title: The runs only draw different random numbers
      random_fix: Give both sides the same seed, and compare again.
