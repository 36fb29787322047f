"""Reports as JSON, checked against the schema whenever they go to or come from disk."""

from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from grader.core.errors import GraderError, InputError
from grader.core.files import write_atomically
from grader.core.report.record import Report


def schema() -> dict[str, Any]:
    generated = msgspec.json.schema(Report)
    report = generated["$defs"].pop("Report")
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, **report, "$defs": generated["$defs"]}


def to_json(report: Report) -> bytes:
    if fault := _fault(msgspec.json.decode(data := msgspec.json.encode(report))):
        raise GraderError(f"the report does not fit its schema: {fault}")
    return msgspec.json.format(data, indent=1) + b"\n"


def write(report: Report, path: Path) -> None:
    write_atomically(path, to_json(report))


def read(path: Path) -> Report:
    try:
        data = msgspec.json.decode(path.read_bytes())
    except msgspec.DecodeError as error:
        raise InputError(f"{path} is not a report: {error}") from None
    if fault := _fault(data):
        raise InputError(f"{path} is not a report: {fault}")
    return msgspec.convert(data, Report)


def _fault(data: Any) -> str | None:
    errors = _validator().iter_errors(data)
    return next((f"{error.json_path}: {error.message[:200]}" for error in errors), None)


@cache
def _validator() -> Any:
    from jsonschema import Draft202012Validator

    whole = schema()
    # Following a reference costs jsonschema more than checking what it points to.
    return Draft202012Validator(_inlined(whole, whole.pop("$defs")))


def _inlined(part: Any, definitions: dict[str, Any]) -> Any:
    if isinstance(part, list):
        return [_inlined(item, definitions) for item in part]
    if not isinstance(part, dict):
        return part
    if "$ref" in part:
        return _inlined(definitions[part["$ref"].rpartition("/")[2]], definitions)
    return {key: _inlined(value, definitions) for key, value in part.items()}
