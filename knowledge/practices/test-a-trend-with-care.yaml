id: test-a-trend-with-care
title: Allow for correlated points before calling a trend
areas: [evaluation]
symptoms: [metric-plateau, evaluation-unstable]
phrases:
  - is it still improving
  - is this a plateau or noise
why: >-
  Neighbouring evaluations share most of their weights, so a flat curve wanders. A slope test that
  takes them as independent finds a trend in a large share of flat series.
steps:
  - Average over blocks longer than the wander, and compare the blocks.
  - Ask whether the change is large enough to matter.
  - Confirm it on another seed.
strength: unsourced
