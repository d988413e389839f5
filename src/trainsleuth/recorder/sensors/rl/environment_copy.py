"""In a disposable run, keeps a copy of the environment and plays it at the end.

The user's own is audited. One of gymnasium's is only played at random, for the baseline.
"""

from __future__ import annotations

import copy
import pickle
from typing import Any

from ...environments.audit import Audit, actions_of
from ...environments.describe import layers_of, places_in
from ...environments.monitor import Monitor
from ...session import Session
from ..giving_up import give_up

_STEPS, _SECONDS = 6_000, 1.5
_LARGEST_BYTES = 5_000_000
_STANDARD = ("gymnasium.envs.", "gym.envs.")


class EnvironmentCopy:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.kept: Any = None
        self._is_users = False
        self._seen: set[type] = set()

    def consider(self, env: Any) -> None:
        """`env` has just been reset."""
        if not self.session.disposable or self.kept is not None or type(env) in self._seen:
            return
        self._seen.add(type(env))
        layers = layers_of(env)
        if getattr(layers[-1], "render_mode", None) == "human":
            return  # A copy would open a window.
        single = next((layer for layer in layers if not hasattr(layer, "num_envs")), None)
        kind = type(layers[-1])
        self._is_users = bool(places_in(kind, self.session.sites))
        if single is not None and (self._is_users or kind.__module__.startswith(_STANDARD)):
            try:  # What cannot be pickled, such as a socket, is not ours to copy.
                if len(pickle.dumps(vars(layers[-1]))) <= _LARGEST_BYTES:
                    self.kept = copy.deepcopy(single)
            except Exception as error:
                give_up(self.session, "copy the environment to audit it", error)

    def audit(self, live: Monitor) -> None:
        env, self.kept = self.kept, None
        if env is None:
            return
        taken = {a for p in live.profiles.values() for a in p.action_counts}
        count = len(taken) if taken == set(range(len(taken))) and taken else None
        actions = actions_of(env) or actions_of(env, count)
        if actions is None or not live.history.clock:
            return

        def write(kind: str, **fields: Any) -> None:
            self.session.write(kind, **fields, audit=True)

        audit = Audit(lambda: copy.deepcopy(env), actions, Monitor(self.session.sites, write))
        try:
            if self._is_users:
                audit.run(_STEPS, _SECONDS)
            else:
                audit.play_at_random(_STEPS // 2, _SECONDS / 2)
        except Exception as error:  # It may refuse actions that its agent would never take.
            give_up(self.session, "finish playing a copy of the environment", error)
