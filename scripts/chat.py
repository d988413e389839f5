"""trainsleuth chat . -p "my loss is stuck at 2.3" --allow run"""

import sys
from pathlib import Path

if __name__ == "__main__":  # Run alone, the files beside this one would hide libraries.
    sys.path[:] = [folder for folder in sys.path if Path(folder) != Path(__file__).resolve().parent]

import click

from trainsleuth.cli.command import command


@command
@click.argument("path", type=Path, default=".")
@click.option(
    "-p", "--print", "message", metavar="TEXT", help="Answer once and exit; - reads stdin."
)
@click.option(
    "--model", metavar="NAME", help="Default: by the key that is set, or the server's own."
)
@click.option("--base-url", metavar="URL", help="A llama.cpp, Ollama or vLLM server, with /v1.")
@click.option(
    "--allow",
    type=click.Choice(["run", "edit", "data"]),
    multiple=True,
    help="Run commands, edit files, or show recorded data, without asking.",
)
@click.option("--python", metavar="PATH", help="The project's interpreter or environment folder.")
@click.option(
    "--root",
    "roots",
    type=Path,
    multiple=True,
    metavar="DIR",
    help="A further folder that the diagnostics may read.",
)
@click.option("--resume", is_flag=True, help="Go on with the latest conversation.")
@click.option("--conversation", "name", metavar="ID", help="Go on with, or export, this one.")
@click.option("--export", is_flag=True, help="Print the latest conversation as Markdown and exit.")
@click.option(
    "--max-turns",
    type=click.IntRange(min=1),
    default=30,
    show_default=True,
    metavar="N",
    help="Replies from the model to one message.",
)
@click.option("--max-tokens", type=click.IntRange(min=1), metavar="N", help="Stop after this many.")
@click.option(
    "--context-tokens",
    type=click.IntRange(min=2_000),
    metavar="N",
    help="Trim the conversation to this size. Default: 150,000, or 12,000 with --base-url.",
)
def main(
    path: Path,
    message: str | None,
    model: str | None,
    base_url: str | None,
    allow: tuple[str, ...],
    python: str | None,
    roots: tuple[Path, ...],
    resume: bool,
    name: str | None,
    export: bool,
    max_turns: int,
    max_tokens: int | None,
    context_tokens: int | None,
) -> None:
    """Debug the project at PATH in a conversation with a model.

    Uses ANTHROPIC_API_KEY or OPENAI_API_KEY, or the server at --base-url. With none of them,
    prints what can be found without a model.
    """
    from trainsleuth.assistant.chat import start
    from trainsleuth.assistant.chat.conversation import Conversation, find_conversation
    from trainsleuth.assistant.chat.export import as_markdown
    from trainsleuth.assistant.chat.session import Limits
    from trainsleuth.assistant.project import Project
    from trainsleuth.assistant.providers.choose import choose_provider

    project = Project.open(path, roots, python)
    if export:
        conversation = Conversation.read(find_conversation(project.root, name))
        return click.echo(as_markdown(conversation), nl=False)
    saved = find_conversation(project.root, name) if resume or name else None
    if message == "-":
        message = sys.stdin.buffer.read().decode("utf-8-sig", errors="replace")
    provider = choose_provider(model, base_url)
    if not provider:
        raise SystemExit(start.without_a_model(project, message))
    limits = Limits(max_turns, max_tokens, context_tokens)
    start.chat(project, provider, limits, allowed=allow, message=message, saved=saved)


if __name__ == "__main__":
    main()
