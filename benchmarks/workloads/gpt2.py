"""GPT-2's smallest size under Trainer, in bfloat16. It is meant for a GPU."""

import sys
import tempfile

import torch
import transformers
from clock import timed

transformers.set_seed(0)
steps, config = int(sys.argv[1]), transformers.GPT2Config()
starts, strides = torch.randint(2000, (16 * steps, 1)), torch.randint(1, 9, (16 * steps, 1))
texts = (starts + strides * torch.arange(config.n_positions)) % 2000
arguments = transformers.TrainingArguments(
    tempfile.gettempdir(),
    per_device_train_batch_size=16,
    max_steps=steps,
    bf16=True,
    save_strategy="no",
    report_to=[],
    disable_tqdm=True,
)
rows = [{"input_ids": ids, "labels": ids} for ids in texts]
trainer = transformers.Trainer(transformers.GPT2LMHeadModel(config), arguments, train_dataset=rows)

with timed():
    trainer.train()
