id: entropy-grows
title: Policy entropy grows instead of falling
areas: [rl, on-policy]
description: >-
  A policy that is learning grows surer. When its entropy or standard deviation keeps rising, the
  entropy bonus outweighs the advantages, or actions are clipped so that more noise costs nothing.
fix: >-
  Lower the entropy coefficient or set it to zero, check its sign, and check that the action range
  matches the environment's.
phrases:
  - policy std keeps increasing
  - entropy goes up during training
  - log_std explodes
  - actions get more random
strength: published
sources: [thread-reddit-rl-tips, jones-debugging-rl]
checks:
  logs:
    severity: warning
    limits:
      points: 6
      nats: 0.7
      factor: 2  # for a standard deviation
    messages:
      seen: "{name} goes from {start:.4g} to {end:.4g}"
  run:
    severity: warning
    limits:
      factor: 3
      updates: 8
    messages:
      deviation: the policy's deviation grew from {first:.3g} to {last:.3g}
