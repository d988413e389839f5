id: dqn
title: DQN on Atari
scope: 200M frames from pixels. A small task wants a smaller buffer and faster schedules.
strength: published
sources:
  - title: Dopamine's settings for the Nature DQN
    url: https://github.com/google/dopamine/blob/master/dopamine/agents/dqn/configs/dqn_nature.gin
  - schulman-nuts-and-bolts
settings:
  learning_rate:
    value: 2.5e-4
    tolerated: [1.0e-5, 3.0e-3]
    matters: The published rate is for centred RMSProp. Far above it, bootstrapped values diverge.
  discount:
    value: 0.99
    tolerated: [0.9, 0.9999]
    matters: Rewards more than about 1 / (1 - discount) steps away are not seen, and at 1 the values have no bound.
  batch_size: {value: 32}
  buffer_size:
    value: 1000000
    tolerated: [5000, .inf]
    matters: A small buffer holds only the latest few episodes, so samples are correlated and old lessons are lost.
  learning_starts: {value: 50000}
  train_frequency: {value: 4}
  target_update_period:
    value: 10000
    tolerated: [2, 50000]
    matters: Each copy moves value back by one step. Rare copies stall learning, and a hard copy on every step is no target at all.
  n_step: {value: 1}
  final_epsilon:
    value: 0.1
    tolerated: [0.001, 0.2]
    matters: At 0 a wrong greedy action is never corrected, and a high floor keeps the agent from reaching late states.
  epsilon_decay_steps: {value: 1000000}
  frame_skip:
    value: 4
    tolerated: [2, 8]
    matters: With no action repeat, one step changes too little for random exploration to get anywhere.
  life_loss_ends_episode: {value: true}
design:
  - Evaluation uses an epsilon of 0.05.
