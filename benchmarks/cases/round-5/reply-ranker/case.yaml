source: https://github.com/zankner/CLoud/issues/5
domain: llm
needs: []
command: [python, train.py]
symptom: "My reward model should easily tell polite replies from rude ones, but preference accuracy plateaus well short of 100% and the loss stops falling."
cause: "Batches are padded on the left, but the reward is read at mask.sum() - 1, which is the last token only with right padding; for shorter rows it reads a pad or prompt position before the reply."
where: ['train.py:36']
expect: "left.pad|pad.*(left|side)|last.token.*(index|position|pad)|pool.*(pad|wrong)"
broken: {pair_accuracy: 0.64}
fixed: {pair_accuracy: 1.0}
