"""Python imports this at start-up, because trainsleuth put its folder on PYTHONPATH."""

import importlib.machinery
import importlib.util
import os
import sys

_HERE = os.path.dirname(os.path.realpath(__file__))


def _start_recorder() -> None:
    # Loaded by path and under its own name: the user's environment need not have trainsleuth.
    name = "_trainsleuth_recorder"
    location = os.path.join(os.path.dirname(_HERE), "__init__.py")
    spec = importlib.util.spec_from_file_location(name, location)
    assert spec and spec.loader
    sys.modules[name] = recorder = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(recorder)
    importlib.import_module(f"{name}.entry").enter_process(os.environ)


def _run_hidden_sitecustomize() -> None:
    others = [entry for entry in sys.path if os.path.realpath(entry) != _HERE]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", others)
    if spec and spec.loader:
        sys.modules["sitecustomize"] = module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)


try:
    if sys.version_info[:2] >= (3, 9):  # noqa: UP036 (a job may start any interpreter)
        _start_recorder()
finally:
    _run_hidden_sitecustomize()
