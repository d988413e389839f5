id: test-save-and-resume
title: Test saving and resuming before the long run
symptoms: [worse-after-reload, jump-on-resume]
phrases:
  - before launching an expensive job
why: Faults in checkpoints show only when the run is over or has crashed, when they cost most.
steps:
  - Run `trainsleuth probe reload -- COMMAND`.
  - Resume once early on, and check that loss, rate and data go on where they stopped.
  - Load the export in the program that will serve it, and compare outputs.
strength: published
sources: [bekman-ml-engineering]
