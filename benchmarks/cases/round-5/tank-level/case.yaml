source: https://github.com/lilianweng/deep-reinforcement-learning-gym/issues/7
domain: rl
needs: []
command: [python, train.py]
symptom: "My DDPG agent does not hold the tank level, and the return stays poor even though the critic loss is small."
cause: "The replay buffer holds actions scaled to pump units, but the actor loss and the target pass the actor's raw tanh output to the critic, so the actor is optimised in a different action scale from the one executed."
where: ['train.py:55']
expect: "action.*(scal|unit|range|normali)|(scal|unit|normali).*action"
broken: {eval_return: -6.9}
fixed: {eval_return: -0.06}
