"""The loss over the run, and whether old losses are kept along with their graphs."""

from __future__ import annotations

import math
import weakref
from typing import Any

from ...events import Backward
from ...sensor import Sensor
from ...tensors import is_plain, local_part
from ..wiring.gradients import Gradients

_MOST_SITES = 16


class _Marker:
    """Lives as long as the autograd node that holds it."""


class LossValues(Sensor):
    def install(self) -> None:
        self._windows: dict[Any, list[float]] = {}
        self._graphs: list[tuple[int, Any]] = []

    def every_backward(self, loss: Any) -> None:
        """Reading an accelerator's loss makes it wait, so there only sampled steps count."""
        session, loss = self.session, local_part(loss)
        factor = session.sensor(Gradients).take_factor()
        if not (loss.is_cpu or session.sampler.sampling) or loss.numel() != 1:
            return
        site = session.sites.here()
        if site not in self._windows and len(self._windows) >= _MOST_SITES:
            return
        if not loss.is_cpu:
            if is_plain(loss) and session.due(("loss", site), dense=200):
                self._write(site, loss.detach().float().sum() / (1 if factor is None else factor))
            return
        window = self._windows.setdefault(site, [0.0, 0])
        window[0] += loss.item() / (1 if factor is None else factor.item())
        window[1] += 1
        is_bad = not math.isfinite(window[0]) and session.due(("bad loss", site), dense=3)
        if is_bad or window[1] > session.backwards // 50:
            self._write(site, window[0] / window[1])
            window[:] = 0.0, 0

    def _write(self, site: Any, value: Any) -> None:
        scaled = self.session.sensor(Gradients).scaled
        self.session.write("loss", site=site, value=value, scaled=scaled)

    def after_backward(self, backward: Backward) -> None:
        session, node = self.session, backward.loss.grad_fn
        self._graphs = [(step, ref) for step, ref in self._graphs if ref()][:64]
        old = [step for step, _ in self._graphs if step < session.step - 4]
        if old and session.due("kept graphs", dense=64):
            session.write("kept-graphs", site=backward.site, count=len(old), since=old[0])
        if node:
            node.metadata["trainsleuth"] = marker = _Marker()
            self._graphs.append((session.step, weakref.ref(marker)))
