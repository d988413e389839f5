"""The canonical operations, which the recorder's own traces share."""

from trainsleuth.recorder.operations import CONVERSIONS, RESHAPES, Form, Kind

__all__ = ["CONVERSIONS", "RESHAPES", "Form", "Kind"]
