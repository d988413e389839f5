source: https://github.com/NVIDIA-NeMo/Megatron-Bridge/pull/4660
domain: llm
needs: []
command: [python, train.py]
symptom: "The loss goes to nearly zero and replies start with the right command, but they carry on with junk words, so exact match is terrible."
cause: "The pad id is the end-of-text id, and labels are masked by comparing with the pad id, so the real end token is never a target and the model never learns to stop."
where: ['train.py:36']
expect: "(eos|end.of.(text|sequence)|end token|stop token).*(mask|pad|ignor|never)|pad.*(eos|end.of|end token)|learn.*to stop"
broken: {exact_match: 0.0}
fixed: {exact_match: 1.0}
