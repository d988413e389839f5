source: https://github.com/xudonmao/VMT/issues/1
domain: supervised
needs: []
command: [python, train.py]
symptom: "My model of grain protein from spectra is off by about a full percentage point although the spectra are clean, and the loss stalls early."
cause: "Mixup draws one permutation for the spectra and another for the targets, so the blended target belongs to a different partner than the blended input."
where: ['train.py:22']
expect: "mix.?up.*(perm|shuffl|partner|pair|label|target)|(different|separate|independent|two).*(perm|shuffl)|(input|spectra).*(label|target).*(misalign|mismatch)"
broken: {val_rmse: 1.028}
fixed: {val_rmse: 0.113}
