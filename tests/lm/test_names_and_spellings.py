"""Faults are found though the special tokens have other names and the code is spelt otherwise."""

import re
from pathlib import Path

import pytest

from support.live import watch_program
from support.variants import assert_found, edited

PROGRAMS = Path(__file__).with_name("programs")
LAST_REAL = "[torch.arange(len(ids)), (ids != PAD).sum(1) - 1]"
BY_MAX = ("argmax(-1, keepdim=True)", "max(-1, keepdim=True).indices")
BY_HAND = (
    "policy(ids)[:, -1].softmax(-1)",
    "((z := policy(ids)[:, -1]) - z.max(-1, keepdim=True).values).exp()",
)


def watch_renamed(folder, program, *edits):
    def renamed(source):
        source = source.replace("reference", "anchor").replace("ref_", "anchor_")
        return re.sub(r"\b(PAD|BOS|EOS)\b", lambda match: f"TOKEN_{match[1][0]}", source)

    (folder / "toy.py").write_text(renamed((PROGRAMS / "toy.py").read_text()))
    return watch_program(folder, renamed(edited((PROGRAMS / program).read_text(), *edits)))


@pytest.mark.parametrize(
    ("entry_id", "at", "program", "edits"),
    [
        (
            "eos-never-trained",
            "cross_entropy",
            "sft.py",
            ("+ reply)\n    r", "+ answer + [-100])\n    r"),
        ),
        ("rlhf-reference-moves", "model(ids", "grpo.py", ("copy.deepcopy(policy)", "policy")),
        ("bos-doubled", "model(ids", "sft.py", ("[[BOS,", "[[BOS, BOS,", *BY_MAX)),
        (
            "output-read-at-padding",
            "narrow",
            "reward_model.py",
            (LAST_REAL, ".narrow(1, -1, 1)[:, 0]"),
        ),
        (
            "rlhf-tokens-after-eos",
            "update",
            "grpo.py",
            ("- is_eos == 0", ">= 0", "6, 8, 3", "6, 8, 6"),
        ),
        (
            "rlhf-advantage-sign",
            "update",
            "grpo.py",
            ("(rewards - baseline)", "(-rewards + baseline)"),
        ),
    ],
)
def test_fault(tmp_path, entry_id, at, program, edits):
    assert_found(watch_renamed(tmp_path, program, *edits), entry_id, at)


@pytest.mark.parametrize(
    ("program", "edits"), [("sft.py", BY_MAX), ("grpo.py", BY_HAND), ("dpo.py", ())]
)
def test_healthy(tmp_path, program, edits):
    assert watch_renamed(tmp_path, program, *edits).alarms == []
