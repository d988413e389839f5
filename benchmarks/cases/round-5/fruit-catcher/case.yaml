source: https://github.com/keras-rl/keras-rl/issues/51
domain: rl
needs: []
command: [python, train.py]
symptom: "My DQN catches only about half the fruit in a trivial catching game, although its TD loss stays small."
cause: "The environment returns its own state array and changes it in place, so every stored observation and next observation of an episode is the same array, holding the final state."
where: ['train.py:17']
expect: "alias|in.place|same (array|object|buffer)|(not|without|missing).*cop(y|ied)|mutat|overwrit|(state|obs).*next.*(identical|same|equal)"
broken: {catch_rate: 0.53}
fixed: {catch_rate: 1.0}
