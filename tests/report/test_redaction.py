import json
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from trainsleuth.assistant.secret_files import is_secret_file
from trainsleuth.recorder.redaction import is_secret_name, redact, redact_command, redact_json

VALUE = "a1B2" * 10


@pytest.mark.parametrize(
    "text",
    [
        f"OpenAI(api_key=None or 'sk-proj-{VALUE}')",
        f"login(hf_{VALUE})",
        f"wandb.login(key='{VALUE}')",
        f"export WANDB_API_KEY={VALUE}",
        f"os.environ['WANDB_API_KEY'] = '{VALUE}'",
        f'{{"aws_secret_access_key": "{VALUE}"}}',
        f"Authorization: Bearer {VALUE}",
        f"postgresql://me:{VALUE}@db/runs",
        f"wandb login {VALUE}",
        f"python train.py --hub-token {VALUE}",
        "password = 'a1B2a1B2'",
        "password: str = 'a1B2 a1B2'",
        "db.password=a1B2a1B2 lr=0.1",
        "  password: a1B2a1B2",
        "python train.py --db-password a1B2a1B2 --lr 1",
        "Command '['fetch', '--password', 'a1B2a1B2']' returned 1",
        "Namespace(lr=0.1, hf_token='a1B2a1B2')",
        r'"{\"apiKey\": \"a1B2a1B2\"}"',
        "Server=db;Uid=me;Pwd=a1B2a1B2;",
        "redis://:a1B2@a1B2@cache:6379/0",
        "amqp://me:a1B2/a1B2@queue",
        f"https://{VALUE}@git.invalid/repo",
        "401 for https://data.invalid/x?token=a1B2a1B2&page=2",
        "https://data.invalid/x?sv=2024&sig=a1B2%2Fa1B2",
        "https://data.invalid/x?X-Amz-Signature=a1B2a1B2",
        "Authorization: Basic a1B2a1B2==",
        "eyJa1B2a1B2.eyJa1B2a1B2.a1B2a1B2a1B2",
        f"-----BEGIN RSA PRIVATE KEY-----\n{VALUE}\n-----END RSA PRIVATE KEY-----",
    ],
)
def test_a_key_is_redacted_and_lines_keep_their_numbers(text):
    redacted = redact(text)
    assert "a1B2" not in redacted and "[redacted]" in redacted
    assert redacted.count("\n") == text.count("\n")


@pytest.mark.parametrize(
    "text",
    [
        "tokenizer.pad_token = tokenizer.eos_token",
        'eos_token = "<|reserved_special_token_128009|>"',
        "key = jax.random.PRNGKey(1234567890)",
        "key: model.layers.10.self_attn.q_proj.weight",
        "key = layer_12_attention_output_projection",
        "token = sampleNextTokenFromTop50Logits(logits)",
        'api_key = os.environ["OPENAI_API_KEY"]',
        "runs/task-specific-finetuning-learning-rate-3",
        f"revision = '{VALUE}'",
        "http://127.0.0.1:8080/v1",
        "http://127.0.0.1:8080/models/base@main",
        "connect(password=password, api_key=args.key)",
        "def login(password: str, hf_token: Optional[str] = None):",
        "the password was refused",
        "secret = rng.integers(10)",
        "python train.py --pad-token <|endoftext|> --metric-key eval/top1_accuracy",
        "step 10 tokens=4096000 forward_pass: 0.1234 sigma=0.5000",
        "token = 'unbelievable'",
    ],
)
def test_training_code_is_left_as_it_is(text):
    assert redact(text) == text


def test_a_key_in_the_environment_is_redacted_whatever_its_form(monkeypatch):
    monkeypatch.setenv("LAB_SERVICE_TOKEN", "plain words only")
    monkeypatch.setenv("TOKENIZERS_PARALLELISM", "disabled")
    assert redact("got plain words only, disabled") == "got [redacted], disabled"


def test_a_password_in_the_command_is_known_when_printed_alone(monkeypatch):
    monkeypatch.setattr(sys, "argv", ["train.py", "--password", 'tr"ub4dor', "db://u:l3tm%40in@h"])
    assert redact('refused tr"ub4dor and l3tm@in') == "refused [redacted] and [redacted]"
    assert json.loads(redact_json(json.dumps({"m": 'no tr"ub4dor'}))) == {"m": "no [redacted]"}


def test_ordinary_settings_in_the_environment_are_left(monkeypatch):
    monkeypatch.setenv("METRIC_KEY", "val_loss")
    monkeypatch.setenv("EOS_TOKEN", "<|endoftext|>")
    assert redact("val_loss <|endoftext|>") == "val_loss <|endoftext|>"


def test_names_of_secrets_are_told_from_those_of_training_code():
    secret = ["password", "PGPASSWORD", "cfg.db.passwd", "HF_TOKEN", "apiKey", "OPENAI_API_KEY_2"]
    ordinary = ["token", "tokens", "pad_token", "eos_token_id", "key", "rng_key", "forward_pass"]
    assert [name for name in secret + ordinary if is_secret_name(name)] == secret


def test_a_command_keeps_all_but_its_secrets():
    command = ["env", "DB_PASSWORD=a b", "python", "t.py", "--password", "x", "--key", "loss"]
    assert " ".join(redact_command(command)) == (
        "env DB_PASSWORD=[redacted] python t.py --password [redacted] --key loss"
    )


def test_a_redacted_fact_keeps_its_shape():
    fact = {"values": {"api_key": "x", "key": "loss"}, "token": [1, 2.5], "m": f'"?token={VALUE}"'}
    assert json.loads(redact_json(json.dumps(fact))) == {
        "values": {"api_key": "[redacted]", "key": "loss"},
        "token": [1, 2.5],
        "m": '"?token=[redacted]"',
    }


PIECES = ["key", "password", "=", " ", "'", "\n", VALUE, "sk-", "://a:", "@", "bearer ", "x"]


@settings(derandomize=True, max_examples=300, database=None)
@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_redacting_again_changes_nothing(text):
    once = redact(text)
    assert redact(once) == once and once.count("\n") == text.count("\n")


def test_secret_files_are_known_by_name():
    secret = [".env", "a/.ENV.prod", "certs/x.pem", ".aws/config", "secrets.yaml", "hf_token"]
    ordinary = ["env.py", "envs/grid.py", "tokenizer.json", "keys.py", ".gitignore", "tokens.txt"]
    assert [name for name in secret + ordinary if is_secret_file(Path(name))] == secret
