"""The templates, set up so that no text becomes markup or a control character."""

import base64
import hashlib
import re
from collections.abc import Sequence
from functools import cache

import jinja2
from markupsafe import Markup

from grader.core.i18n import _, language
from grader.core.numbers import format_number
from grader.core.text import printable


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_harmless,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals |= {"_": _, "language": language}
    environment.filters |= {"number": format_number, "prose": _prose, "csp_hash": _csp_hash}
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment


def _harmless(value: object) -> object:
    return printable(value) if type(value) is str and not value.isprintable() else value


def _prose(text: str, quoted: Sequence[str] = ()) -> Markup:
    """Messages mark code with backticks. Those inside anything `quoted` are just text."""
    text = printable(text)
    for own in map(printable, quoted):
        text = text.replace(own, own.replace("`", "\0"))  # a null cannot be in printable text
    parts = [part.replace("\0", "`") for part in re.split("`([^`]+)`", text)]
    code = Markup("<code>{}</code>")
    return Markup().join(code.format(part) if i % 2 else part for i, part in enumerate(parts))


def _csp_hash(script: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}"
