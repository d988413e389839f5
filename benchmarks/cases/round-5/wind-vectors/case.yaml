source: https://github.com/VincentStimper/normalizing-flows/issues/27
domain: supervised
needs: []
command: [python, train.py]
symptom: "My normalizing flow for wind vectors reaches an excellent negative log-likelihood, but its samples are spread far wider than any real wind."
cause: "The log-determinant of each coupling layer is accumulated with the wrong sign, so the likelihood rewards shrinking the data to a point and sampling blows the noise up."
where: ['train.py:24']
expect: "(log.?det|jacobian|determinant).*(sign|negat|subtract|wrong)|sign.*(log.?det|jacobian|determinant)"
broken: {quantile_gap: 13.067}
fixed: {quantile_gap: 0.262}
