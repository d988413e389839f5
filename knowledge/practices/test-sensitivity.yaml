id: test-sensitivity
title: Test how much each setting matters
symptoms: [runs-disagree]
phrases:
  - only works with exactly these hyperparameters
  - very sensitive to settings
why: A method that works at one point only was lucky, and will fail on the next task.
steps:
  - Move each setting up and down by a factor of about three.
  - "Try another optimizer too: RL is sensitive to the choice."
  - Where the result falls apart, look for a missing normalisation before tuning further.
strength: published
sources: [schulman-nuts-and-bolts]
