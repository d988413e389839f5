source: https://github.com/lucidrains/rotary-embedding-torch/issues/11
domain: llm
needs: []
command: [python, train.py]
symptom: "My tiny transformer learns to rewrite dates with almost zero loss, but generated dates are mostly garbage."
cause: "The rotary table is memoised by sequence length only, ignoring the offset, so every single-token decoding step reuses the angles of the first one."
where: ['train.py:18']
expect: "(rotary|rope|position).*(cache|offset|stale|memo|reus)|(cache|memo).*(key|offset|position)"
broken: {exact_match: 0.0}
fixed: {exact_match: 1.0}
