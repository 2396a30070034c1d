"""The page's HTML. Every value is escaped."""

from pathlib import Path
from typing import Any

import jinja2

_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
)


def render(name: str, /, **values: Any) -> str:
    return _ENVIRONMENT.get_template(f"{name}.html").render(values)
