import lightning
import torch
import transformers
from tiny_hub import ON_GPU, drills, llama, make_tokenizer


class Tuner(lightning.LightningModule):
    def __init__(self):
        super().__init__()
        self.model = llama()

    def training_step(self, batch):
        return self.model(**batch).loss

    def configure_optimizers(self):
        return torch.optim.AdamW(self.parameters(), lr=3e-3)


tokenizer = make_tokenizer()
rows = [tokenizer(f"{prompt}{answer} </s>") for prompt, answer, _ in drills()]
collator = transformers.DataCollatorForLanguageModeling(tokenizer, mlm=False)
loader = torch.utils.data.DataLoader(rows, batch_size=16, collate_fn=collator)
trainer = lightning.Trainer(max_steps=5, accelerator="cuda" if ON_GPU else "cpu", barebones=True)
trainer.fit(Tuner(), loader)
