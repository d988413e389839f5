source: https://github.com/bigscience-workshop/t-zero/pull/32
domain: llm
needs: []
command: [python, train.py]
symptom: "I fine-tune a small language model to name the team for a support ticket. The loss is almost zero, but ranking the team names by likelihood picks the wrong team for many tickets."
cause: "Scoring pads the prompts on the right and then appends the candidate, so pad tokens sit between prompt and answer and the answer is scored from a pad position, unlike in training."
where: ['train.py:57', 'train.py:58', 'train.py:59', 'train.py:60', 'train.py:61']
expect: "pad.*(between|middle|right|side|prompt|position)|right.pad"
broken: {routing_accuracy: 0.53}
fixed: {routing_accuracy: 1.0}
