id: sac
title: Soft actor-critic
scope: MuJoCo, 1M steps.
strength: published
sources:
  - title: CleanRL's SAC
    url: https://github.com/vwxyzjn/cleanrl/blob/master/cleanrl/sac_continuous_action.py
settings:
  actor_learning_rate:
    value: 3.0e-4
    otherwise: learning_rate
    tolerated: [1.0e-5, 3.0e-3]
    matters: A fast actor exploits the critic's errors and saturates its tanh.
  critic_learning_rate: {value: 1.0e-3, otherwise: learning_rate}
  discount:
    value: 0.99
    tolerated: [0.9, 0.9999]
    matters: Rewards more than about 1 / (1 - discount) steps away are not seen, and at 1 the values have no bound.
  tau:
    value: 0.005
    tolerated: [0.0005, 0.1]
    matters: It is the share of the online weights taken at each update. Near 1 there is no target network, and near 0 a frozen one.
  batch_size: {value: 256}
  buffer_size:
    value: 1000000
    tolerated: [10000, .inf]
    matters: A small buffer holds only the latest few episodes, so the critic forgets the rest.
  learning_starts: {value: 5000}
  policy_delay: {value: 2}
  tune_entropy:
    value: true
    matters: A fixed temperature must be matched to the reward's scale by hand.
design:
  - The target takes the smaller of two critics.
  - Log-probabilities are corrected for the tanh and for the action scale.
  - The target entropy is minus the number of action dimensions.
