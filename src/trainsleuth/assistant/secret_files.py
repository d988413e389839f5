"""The files that a model is never shown."""

from pathlib import PurePath

from pathspec import GitIgnoreSpec

_SECRET_FILES = GitIgnoreSpec.from_lines(
    """
    .env .env.* *.env .envrc .netrc _netrc .npmrc .pypirc .pgpass .git-credentials .htpasswd
    .git .ssh .aws .azure .gnupg .kube .docker .kaggle .huggingface .secrets .trainsleuth/chats
    id_rsa* id_dsa* id_ecdsa* id_ed25519* *.pem *.key *.p12 *.pfx *.jks *.keystore *.tfvars
    *.tfstate secret secrets secret.* secrets.* *.secret credentials credentials.* kaggle.json
    client_secret*.json service[-_]account*.json token token.txt token.json *_token *_token.txt
    *api[-_]key *api[-_]key.* .mcp.json mcp.json .claude.json
    """.split()  # noqa: SIM905
)


def is_secret_file(path: PurePath) -> bool:
    """Judged by name alone. `path` is relative to the project."""
    return _SECRET_FILES.match_file(path.as_posix().lower())
