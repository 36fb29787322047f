"""Drawing cases from Hypothesis, the same way on every machine and under every profile."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from types import ModuleType
from typing import Any

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.internal.conjecture import providers
from hypothesis.internal.constants_ast import Constants
from hypothesis.strategies import SearchStrategy

from grader.assignment.values import pack_case
from grader.core.errors import InputError
from grader.core.files import cache_folder

EXAMPLES = 100
_ATTEMPTS = 2000


class Enough(BaseException):
    """Ends a search at once. Hypothesis would take an Exception for a failure to shrink."""


def strategy_named(cases: ModuleType, name: str) -> SearchStrategy[dict[str, Any]]:
    found = getattr(cases, name, None)
    if callable(found) and "draw" in inspect.signature(found).parameters:
        raise InputError(f"cases.py: put `@st.composite` above `{name}`.")
    strategy = found() if callable(found) else found
    if not isinstance(strategy, SearchStrategy):
        raise InputError(f"cases.py: checks.py names the cases `{name}`; add a strategy so named.")
    return strategy


def search(
    strategy: SearchStrategy[Any], seed: str, visit: Callable[[Any], None], *, shrink: bool = False
) -> None:
    """Call `visit` on example after example, until it raises Enough or they run out."""

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=_ATTEMPTS,
        phases=[Phase.generate, Phase.shrink] if shrink else [Phase.generate],
        database=None,
        deadline=None,
        derandomize=False,
        print_blob=False,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @hypothesis.given(strategy)
    def each(example: Any) -> None:
        visit(example)

    set_hypothesis_home_dir(cache_folder() / "hypothesis")
    # Hypothesis mixes in literals from whatever local modules are imported, and has no setting
    # for it. That would make a seed's cases depend on how the kit was installed. These names are
    # private, which is why pyproject.toml caps Hypothesis's version.
    scan, providers._get_local_constants = providers._get_local_constants, Constants
    try:
        with suppress(Enough):
            each()
    finally:
        providers._get_local_constants = scan


def draw_cases(cases: ModuleType, name: str, seed: str) -> list[bytes]:
    """Distinct packed cases from the strategy `name`: EXAMPLES of them, or all that there are."""
    found: dict[bytes, None] = {}

    def keep(case: Any) -> None:
        if not isinstance(case, dict):
            raise InputError(f"cases.py: `{name}` must give a dict of the case's fields.")
        try:
            found[pack_case(case)] = None
        except TypeError as error:
            raise InputError(f"cases.py: in `{name}`, {error}.") from None
        if len(found) == EXAMPLES:
            raise Enough

    try:
        search(strategy_named(cases, name), seed, keep)
    except hypothesis.errors.HypothesisException as error:
        raise InputError(f"cases.py: `{name}` gives no cases: {error}") from None
    return list(found)
