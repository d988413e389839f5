"""Makes a git history for a test's project."""

import subprocess


def git(root, *arguments):
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    return subprocess.check_output(["git", *identity, *arguments], cwd=root, text=True).strip()


def commit(root, files, message="Change"):
    """Returns the new commit's hash."""
    git(root, "init", "-q")
    for name, text in files.items():
        (root / name).write_text(text)
    git(root, "add", "--", *files)
    git(root, "commit", "-q", "--no-gpg-sign", "-m", message)
    return git(root, "rev-parse", "HEAD")
