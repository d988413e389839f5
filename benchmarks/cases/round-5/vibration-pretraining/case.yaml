source: https://github.com/Sllambias/asparagus/pull/12
domain: supervised
needs: []
command: [python, train.py]
symptom: "Masked pretraining on vibration traces reaches a tiny loss, but the model fills gaps in held-out traces no better than predicting zeros."
cause: "The mask is True for the samples that stay visible, and the loss selects with it, so the model is trained to copy the visible samples and never to predict the hidden ones."
where: ['train.py:37']
expect: "mask.*(invert|revers|polarity|opposite|flip|visible)|loss.*(visible|unmasked|kept)|invert.*mask"
broken: {gap_rmse: 0.694}
fixed: {gap_rmse: 0.119}
