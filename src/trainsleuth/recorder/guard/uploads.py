"""Turns off the uploads that environment variables alone do not."""

from __future__ import annotations

import functools
import os
from typing import Any

from ..imports import when_imported

_HUB_CHANGES = (
    "create_branch",
    "create_commit",
    "create_repo",
    "create_tag",
    "delete_branch",
    "delete_file",
    "delete_files",
    "delete_folder",
    "delete_repo",
    "delete_tag",
    "move_repo",
    "preupload_lfs_files",
    "super_squash_history",
    "update_repo_settings",
    "upload_file",
    "upload_folder",
    "upload_large_folder",
)
_TRACKIO_DESTINATIONS = ("space_id", "server_url", "dataset_id", "bucket_id", "webhook_url")


class _NotUploaded(str):
    """Answers for a repository's URL, a commit, and the future of either."""

    repo_id = "trainsleuth/not-uploaded"
    oid = commit_url = commit_message = pr_url = url = ""

    def done(self) -> bool:
        return True

    def result(self, timeout: float | None = None) -> _NotUploaded:
        return self


def install() -> None:
    when_imported("huggingface_hub.hf_api", _mute_hub)
    when_imported("wandb", _disable_wandb)
    when_imported("trackio", _keep_trackio_local)


def _skip(*positional: Any, **keywords: Any) -> _NotUploaded:
    return _NotUploaded()


def _mute_hub(module: Any) -> None:
    for owner in (module, module.HfApi):
        for name in _HUB_CHANGES:
            if hasattr(owner, name):
                setattr(owner, name, _skip)


def _disable_wandb(module: Any) -> None:
    """An explicit `mode` argument would win over WANDB_MODE."""
    start = getattr(module, "init", None)  # Its log folder imports as an empty package.
    if start is None:
        return

    @functools.wraps(start)
    def init(*positional: Any, **keywords: Any) -> Any:
        return start(*positional, **{**keywords, "mode": "disabled"})

    module.init = init


def _keep_trackio_local(module: Any) -> None:
    """It has no switch. With nowhere to send them, its logs stay in the workspace."""
    start = getattr(module, "init", None)
    if start is None:
        return

    @functools.wraps(start)
    def init(*positional: Any, **keywords: Any) -> Any:
        import inspect

        given = inspect.signature(start).bind(*positional, **keywords)
        for name in _TRACKIO_DESTINATIONS:
            given.arguments.pop(name, None)
            os.environ.pop(f"TRACKIO_{name.upper()}", None)
        return start(*given.args, **given.kwargs)

    module.init = init
    if hasattr(module, "sync"):
        module.sync = _skip
