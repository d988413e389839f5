"""Knows the process's modules, parameters and optimizers: their names, and who made them."""

from __future__ import annotations

import gc
import itertools
import weakref
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import torch

from .imports import notify_finished
from .recording import Recording
from .safety import has_own_kernels
from .sites import Site, variables


@dataclass(eq=False)
class ParameterInfo:
    number: int
    """Rises in the order of creation, shared with modules and optimizers."""
    site: Site | None
    origin: str
    """Where its values came from: "fresh", "loaded", or "copied", which includes unknown."""
    name: str = ""
    model: int | None = None
    """The number of the outermost module that it is registered in."""
    described: tuple[Any, ...] = ()
    in_use: bool = False
    """Training has begun with it, so restoring it later does not change its origin."""
    shard: int | None = None
    """The `id` of what the optimizer holds, while FSDP has the whole weight in the module."""


@dataclass(eq=False)
class ModuleInfo:
    ref: Any
    number: int
    site: Site | None
    name: str
    model: int
    parameters: dict[str, ParameterInfo] = field(default_factory=dict)


@dataclass(eq=False)
class OptimizerInfo:
    ref: Any
    number: int
    site: Site | None
    steps: int = 0
    next_note: int = 2
    """The count of steps at which `some_steps` is next emitted."""
    last_step: int = 0
    last_rates: tuple[Any, ...] = ()


class Inventory:
    """Keeps nothing alive and sets no attribute, which would end up in the user's checkpoints."""

    def __init__(self, session: Recording) -> None:
        self.session = session
        self._numbers = itertools.count(1)
        self._modules: dict[int, ModuleInfo] = {}
        self._optimizers: dict[int, OptimizerInfo] = {}
        self._by_parameter: dict[int, ParameterInfo] = {}
        self._unowned: dict[int, ParameterInfo] = {}
        self._stale = True

    def install(self) -> None:
        session, Module = self.session, torch.nn.Module
        session.after(Module, "__init__", self._module_made)
        session.after(Module, "__setstate__", self._module_made)
        session.after(Module, "register_parameter", self._parameter_registered)
        session.after(Module, "_apply", self.rearranged)
        session.after(torch.optim.Optimizer, "__init__", self._optimizer_made)

    def adopt_existing(self) -> None:
        """For a notebook, where the model may be older than the recording."""
        for thing in gc.get_objects():
            if issubclass(type(thing), torch.nn.Module):
                self.module(thing)
            elif issubclass(type(thing), torch.optim.Optimizer):
                self.optimizer(thing)

    def module(self, module: Any) -> ModuleInfo:
        key = id(module)
        if key not in self._modules:
            number = next(self._numbers)
            ref = weakref.ref(module, lambda _: self._modules.pop(key, None))
            self._modules[key] = ModuleInfo(ref, number, None, type(module).__name__, number)
            self._stale = True
        return self._modules[key]

    def name(self, module: Any) -> str:
        """Such as "Net.encoder.0"."""
        info = self.module(module)
        self._refresh()
        return info.name

    def model(self, module: Any) -> int:
        """The number of the outermost module that it is registered in."""
        info = self.module(module)
        self._refresh()
        return info.model

    def set_origin(self, parameter: Any, origin: str) -> None:
        if (info := self.parameter_by_id(id(parameter))) and not info.in_use:
            info.origin = origin
            if info.described:
                self.parameter(parameter, in_use=False)

    def parameter(self, parameter: Any, *, in_use: bool = True) -> ParameterInfo:
        """Also puts the parameter's description in the record, so that facts can use its number."""
        self._refresh()
        info = self._by_parameter.get(id(parameter)) or self._unowned.get(id(parameter))
        if info is None:
            info = ParameterInfo(next(self._numbers), None, "copied", "a tensor in no module")
            self._unowned[id(parameter)] = info
        info.in_use |= in_use and self.session.backwards > 0
        described = (info.name, info.origin, info.model, parameter.dtype)
        if described != info.described:
            info.described = described
            self.session.write(
                "parameter",
                number=info.number,
                name=info.name,
                site=info.site,
                origin=info.origin,
                model=info.model,
                shape=tuple(parameter.shape),
                sharded=type(parameter) is not torch.nn.Parameter
                or hasattr(parameter, "_fsdp_flattened"),
                dtype=str(parameter.dtype).replace("torch.", ""),
            )
        return info

    def parameter_by_id(self, identity: int) -> ParameterInfo | None:
        self._refresh()
        return self._by_parameter.get(identity)

    def known(self, parameter: Any) -> ParameterInfo:
        """Like `parameter`, but one in a module is not described in the record for this."""
        return self.parameter_by_id(id(parameter)) or self.parameter(parameter, in_use=False)

    def own_parameters(self, module: Any) -> Iterator[tuple[str, Any, ParameterInfo]]:
        owner = self.module(module)
        for name, parameter in vars(module).get("_parameters", {}).items():
            if parameter is not None:
                if name not in owner.parameters:
                    number = next(self._numbers)
                    owner.parameters[name] = ParameterInfo(number, owner.site, "copied")
                yield name, parameter, owner.parameters[name]

    def optimizer(self, optimizer: Any) -> OptimizerInfo:
        key = id(optimizer)
        if key not in self._optimizers:
            ref = weakref.ref(optimizer, lambda _: self._optimizers.pop(key, None))
            self._optimizers[key] = OptimizerInfo(ref, next(self._numbers), None)
        return self._optimizers[key]

    @property
    def has_optimizer(self) -> bool:
        return bool(self._optimizers)

    def optimizer_infos(self) -> list[OptimizerInfo]:
        return list(self._optimizers.values())

    def forget_descriptions(self) -> None:
        """A forked child has a record of its own, in which nothing is described yet."""
        for info in (*self._by_parameter.values(), *self._unowned.values()):
            info.described = ()

    def optimizers(self) -> list[Any]:
        alive = (info.ref() for info in self.optimizer_infos())
        return [optimizer for optimizer in alive if hasattr(optimizer, "param_groups")]

    def models(self) -> list[Any]:
        """The modules that are no other's child."""
        alive = [m for m in (info.ref() for info in list(self._modules.values())) if m is not None]
        children = {id(child) for m in alive for child in vars(m).get("_modules", {}).values()}
        return [m for m in alive if id(m) not in children and "_modules" in vars(m)]

    def _refresh(self) -> None:
        if not self._stale:
            return
        self._by_parameter = {}
        for model in reversed(self.models()):  # Where two share a part, the older names it.
            top = self.module(model)
            for path, module in model.named_modules(prefix=type(model).__name__):
                info = self.module(module)
                info.name, info.model = path, top.number
                for name, parameter, about in self.own_parameters(module):
                    about.name, about.model = f"{path}.{name}", top.number
                    self._by_parameter[id(parameter)] = about
                    if has_own_kernels(parameter):
                        about.shard = id(parameter)
                    elif about.shard:
                        self._by_parameter.setdefault(about.shard, about)
        self._stale = False

    def rearranged(self, *_: Any, **__: Any) -> None:
        self._stale = True

    def _module_made(self, _: Any, module: Any, *args: Any, **kwargs: Any) -> None:
        notify_finished()
        info = self.module(module)
        for path, frame in self.session.sites.frames():
            # A subclass's own constructor says less than the line that called it.
            if frame.f_code.co_name != "__init__" or variables(frame).get("self") is not module:
                info.site = Site(path, frame.f_lineno)
                break

    def _parameter_registered(self, _: Any, module: Any, name: str, param: Any) -> None:
        if param is not None:
            site = self.session.sites.here()
            self.module(module).parameters[name] = ParameterInfo(next(self._numbers), site, "fresh")
            self._stale = True

    def _optimizer_made(self, _: Any, optimizer: Any, *args: Any, **kwargs: Any) -> None:
        self.optimizer(optimizer).site = self.session.sites.here()
        self.session.guards_reads |= any(map(has_own_kernels, parameters_of(optimizer)))
        self.session.sampler.notice(new_phase=True)


def parameters_of(optimizer: Any) -> list[Any]:
    return [parameter for group in optimizer.param_groups for parameter in group["params"]]
