id: fine-tune-no-better
title: The fine-tuned model is no better than the one it started from
areas: [llm, supervised]
phrases:
  - fine-tuning has no effect
  - same answers as the base model
  - LoRA makes no difference
  - pretrained weights do not help
  - worse after fine-tuning
  - transfer learning does as badly as training from scratch
description: >-
  Outputs match the base model's, or the start from pretrained weights gives no head start.
fix: >-
  Compare the weights that are evaluated with the base weights, by `trainsleuth checkpoint FILE
  OTHER`, and the first loss with what the base model should score.
strength: published
sources:
  - title: 'PEFT: Troubleshooting'
    url: https://huggingface.co/docs/peft/developer_guides/troubleshooting
