"""A tokenizer, models and data small enough to train in a second."""

import os
import random

import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors

COLOURS = ["red", "green", "blue", "white", "black", "grey"]
WORDS = ["<pad>", "<s>", "</s>", "<unk>", "<|end|>", "repeat", "answer", "please", *COLOURS]
ON_GPU = os.environ.get("TRAINSLEUTH_TEST_DEVICE") == "cuda"
QUIET = {"report_to": "none", "disable_tqdm": True, "use_cpu": not ON_GPU, "bf16": ON_GPU}
BRIEF = {"output_dir": "out", "max_steps": 5, "learning_rate": 3e-3, "save_strategy": "no", **QUIET}

transformers.set_seed(0)


def make_tokenizer():
    core = Tokenizer(models.WordLevel({word: i for i, word in enumerate(WORDS)}, "<unk>"))
    core.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    core.post_processor = processors.TemplateProcessing("<s> $A", special_tokens=[("<s>", 1)])
    specials = {"pad_token": "<pad>", "bos_token": "<s>", "eos_token": "</s>", "unk_token": "<unk>"}
    names = ["input_ids", "attention_mask"]
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=core, model_input_names=names, **specials
    )


def llama(kind=transformers.LlamaForCausalLM, **options):
    sizes = {
        "hidden_size": 32,
        "intermediate_size": 32,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
    }
    return kind(transformers.LlamaConfig(vocab_size=len(WORDS), pad_token_id=0, **sizes, **options))


def gpt2(dropout=0.0):
    rates = dict.fromkeys(["resid_pdrop", "embd_pdrop", "attn_pdrop"], dropout)
    ids = {"pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 2}
    sizes = {"vocab_size": len(WORDS), "n_positions": 40, "n_embd": 32, "n_layer": 1, "n_head": 2}
    return transformers.GPT2LMHeadModel(transformers.GPT2Config(**sizes, **ids, **rates))


def drills(count=96):
    """A prompt, its answer, and a wrong answer."""
    for _ in range(count):
        words = random.sample(COLOURS, random.randint(2, 5))
        yield f"repeat {' '.join(words)} answer", f" {' '.join(words)}", f" {' '.join(words[::-1])}"
