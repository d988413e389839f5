id: worse-after-reload
title: The model is worse after it is saved and loaded
areas: [evaluation]
phrases:
  - accuracy drops after loading the checkpoint
  - loaded model gives random predictions
  - different results after load_state_dict
  - loaded agent performs badly
  - exported or merged model is worse
description: >-
  The model scores well in the process that trained it and badly in another. Some state was not
  saved, not loaded, or lives outside the model.
fix: >-
  Save one batch and its outputs beside the checkpoint. Matching outputs after loading blame the
  preprocessing; differing ones blame the weights or the mode.
strength: published
sources: [unsloth-troubleshooting]
