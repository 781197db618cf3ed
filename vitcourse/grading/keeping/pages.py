"""The HTML pages' templates. Whatever is put into one stays text, unless it is `Markup`."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import jinja2

FOLDER = Path(__file__).with_name("templates")
_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(FOLDER), autoescape=True, trim_blocks=True, lstrip_blocks=True
)
_templates.filters["g"] = "{:g}".format


def render(template: str, **values: Any) -> str:
    now = f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC"
    return _templates.get_template(template).render(now=now, **values)
