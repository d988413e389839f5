"""The options of every command that makes a trial run."""

import functools
from collections.abc import Callable
from typing import Any

import click

from trainsleuth.experiments.access import Access


def trial_options(function: Callable[..., None]) -> Callable[..., None]:
    """They reach `function` as the one argument `access`."""

    @click.option("--network", is_flag=True, help="Let the run reach servers, and so upload too.")
    @click.option("--in-place", is_flag=True, help="Use no guard: the run changes your files.")
    @functools.wraps(function)
    def wrapper(network: bool, in_place: bool, **arguments: Any) -> None:
        function(access=Access(network, in_place), **arguments)

    return wrapper
