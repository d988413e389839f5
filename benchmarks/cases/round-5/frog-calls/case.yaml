source: https://github.com/MTG/essentia/issues/1152
domain: supervised
needs: []
command: [python, train.py]
symptom: "The frog classifier is nearly perfect on held-out archive clips, but gets most clips from our field recorders wrong, though they are the same species and just as clean."
cause: "Training clips are loaded at 8 kHz, but identify() loads clips at the loader's default of 12 kHz, so every frequency lands in a different spectrogram bin at inference."
where: ['train.py:31']
expect: "sampl(e|ing).?rate|resampl|khz|(preprocess|load).*(differ|mismatch).*(inference|train)"
broken: {field_accuracy: 0.213}
fixed: {field_accuracy: 1.0}
