source: https://github.com/Novartis/torchsurv/issues/117
domain: supervised
needs: []
command: [python, train.py]
symptom: "My Cox model for pump failures has a falling loss, but the validation concordance is barely above 0.5."
cause: "The event indicator is an integer 0/1 tensor, so indexing with it gathers rows 0 and 1 again and again instead of masking the failed units; the loss covers only two rows of each batch."
where: ['train.py:19']
expect: "(integer|int64|long|bool).*(index|mask)|(index|mask).*(integer|int64|long|bool)|(first two|rows? 0 and 1)"
broken: {val_concordance: 0.539}
fixed: {val_concordance: 0.817}
