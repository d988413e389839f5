"""A view as plain text, and as strict JSON."""

import json
import math
from typing import Any

from trainsleuth.recorder.redaction import redact, redact_data
from trainsleuth.report.summary import printable
from trainsleuth.views.page import Page


def as_text(page: Page, whole: bool = False) -> str:
    lines = []
    for section in page.fitted(whole):
        lines += [section.title, *(f"  {line}" for line in section.lines)]
        lines += [""] * (page.topic != "code")  # There, each line counts.
    return redact("\n".join(printable(line.expandtabs(4)) for line in lines + page.more))


def as_json(page: Page) -> str:
    document = {"schema": 1, "topic": page.topic, "unusual": page.unusual, **page.data}
    return json.dumps(redact_data(_strict(document | {"more": page.more})), indent=1)


def _strict(value: Any) -> Any:
    """As in a report, NaN and infinity are written as strings."""
    if isinstance(value, dict):
        return {str(key): _strict(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [_strict(item) for item in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value
