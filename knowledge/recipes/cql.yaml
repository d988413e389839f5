id: cql
title: Conservative Q-learning
scope: D4RL MuJoCo. On Atari the authors use a weight of 4 with 1% of the data and 1 with 10%.
strength: published
sources:
  - cql
  - title: The authors' script for MuJoCo
    url: https://github.com/aviralkumar2907/CQL/blob/master/d4rl/examples/cql_mujoco_new.py
settings:
  conservative_weight:
    value: 5
    tolerated: [0.5, 20]
    matters: Too little lets Q grow on actions that the data never took, and too much reduces training to cloning.
  actor_learning_rate:
    value: 1.0e-4
    otherwise: learning_rate
    tolerated: [1.0e-5, 3.0e-4]
    matters: The actor must move more slowly than the critic, or it finds the actions that the penalty has not yet reached.
  critic_learning_rate: {value: 3.0e-4, otherwise: learning_rate}
  discount:
    value: 0.99
    tolerated: [0.9, 1]
    matters: Rewards more than about 1 / (1 - discount) steps away are not seen.
  tau:
    value: 0.005
    tolerated: [0.0005, 0.1]
    matters: It is the share of the online weights taken at each update. Near 1 there is no target network, and near 0 a frozen one.
  batch_size: {value: 256}
  sampled_actions: {value: 10}
design:
  - The penalty is the log-sum-exp of Q over candidate actions minus Q on the data's action. Log that gap.
  - The actor clones the data for the first 40,000 updates.
