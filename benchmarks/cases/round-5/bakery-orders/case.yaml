source: https://github.com/ufal/npfl139/issues/17
domain: supervised
needs: []
command: [python, train.py]
symptom: "We order bread from the forecast for a 90% service level, yet we sell out on most days. The median forecast is accurate and the loss converges."
cause: "The pinball loss takes the residual as forecast minus demand, so each output learns quantile 1 - q; the 0.9 head predicts the 0.1 quantile."
where: ['train.py:23']
expect: "(pinball|quantile).*(sign|revers|swap|flip|invert|1 ?- ?(q|tau)|wrong)|(residual|error).*(sign|revers|backward)"
broken: {in_stock_rate: 0.156}
fixed: {in_stock_rate: 0.916}
