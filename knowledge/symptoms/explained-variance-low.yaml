id: explained-variance-low
title: The critic explains none of the variance in returns
areas: [rl, on-policy]
description: >-
  Explained variance is 1 - Var(return - value) / Var(return). At or below zero the critic is no
  better than a constant, and advantages are mostly noise. It is low early in any run, and
  meaningless once every episode has the same return.
fix: >-
  Scale rewards so that value targets lie within about 10, check the shapes in the value loss, and
  tune the critic before the actor.
phrases:
  - explained variance is negative
  - explained_variance stays near zero
  - value function does not learn
  - value loss does not go down
strength: published
sources: [schulman-nuts-and-bolts, jones-debugging-rl]
checks:
  logs:
    severity: warning
    limits:
      points: 10
      low: 0.02
      fitted: 0.01  # the value loss, as a share of its first level
    messages:
      seen: "{name} is typically {level:.3g} in the last third of the run"
  run:
    severity: note
    limits:
      rounds: 20
      explained: 0.02
      rows: 100
    messages:
      low: after {round:.0f} rollouts the critic explains {explained:.2f} of the variance of its targets
