id: q-values-grow
title: Q-values grow beyond any return
areas: [rl, off-policy, offline-rl]
description: >-
  Value estimates keep rising past anything that the rewards could add up to, because
  bootstrapping feeds their own errors back to them. Growth from zero towards the true discounted
  return is healthy.
fix: >-
  Check that targets stop at terminal states, carry no gradient and come from a lagging network.
  Then try double Q-learning, or offline, a stronger conservative penalty.
phrases:
  - Q values explode
  - Q values keep increasing
  - overestimation
  - mean Q rises but the score does not
  - critic diverges
strength: published
sources: [jones-debugging-rl, cql]
checks:
  logs:
    severity: warning
    limits:
      points: 6
      of_return: 10  # times the largest return logged
      large: 1000  # when no return is logged
      growth: 1.5  # since the middle of the run
    messages:
      seen: "{name} goes from {start:.4g} to {end:.4g}"
      returns: "no logged return is larger than {largest:.4g}"
  run:
    severity: warning
    limits:
      factor: 3
      entropy_bonus: 5.0
    messages:
      beyond: >-
        values have reached {seen:.4g}, where rewards of up to {reward:.3g} at a discount of {gamma:.3g}
        allow {most:.4g}
