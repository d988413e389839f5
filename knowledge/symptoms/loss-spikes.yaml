id: loss-spikes
title: The loss spikes
description: >-
  The loss leaps far outside its usual noise and then falls again. What matters is the recovery: a
  fast and complete one costs little, while a slow or partial one has damaged the weights. The
  cause often lies many steps before the spike.
fix: >-
  Log the unclipped gradient norm and clip near its 90th percentile. If spikes return at the same
  steps, look at those batches.
phrases:
  - sudden jumps in the loss
  - loss spikes every so often
  - loss shoots up and recovers
  - spiky training curve
  - loss oscillates wildly
strength: published
sources: [bekman-ml-engineering, tuning-playbook]
checks:
  logs:
    severity: warning
    limits:
      points: 30
      deviations: 8
      above_start: 1.5  # three spikes this far above the first loss are a warning
    messages:
      seen: >-
        {name} leaps from {usual:.4g} to {peak:.4g} at {where} (spikes in all: {count}), and ends
        at {end:.4g}
  run:
    severity: warning
    limits:
      steps: 32
      height: 2  # times the highest loss so far
      grave: 100  # a lower spike is a note, unless it has a known cause and lasts
      rate_rise: 3
      layer_growth: 3  # times that of any other layer
    messages:
      seen: "step {step}: the loss leaps from about {usual:.3g} to {peak:.3g}; it had never been above {highest_before:.3g}"
      recovered: "it was back at its earlier level by step {recovered_at}"
      damaged: "it did not recover, and ends at {end:.3g}"
      schedule: "the learning rate had just risen, from {was:.3g} at step {since} to {now:.3g}"
      state: "the optimizer's state had been reset, and was only {steps:.0f} steps old"
      layer: "{name} had grown {growth:.3g} times since the last sampled step, and no other layer more than {others:.2g} times"
