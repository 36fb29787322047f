"""Running a step's checks on the reference, to learn which calls they make."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from grader.assignment import Case, Check, Step
from grader.assignment.results import fits
from grader.assignment.values import Plain, literal, unpack
from grader.core.errors import InputError
from grader.core.execution.messages import Reply
from grader.core.judge.properties import answer, holds


class Recording:
    """The calls that one case needs, the case's own call first, with the reference's answers."""

    def __init__(self, step: Step, right: Callable[..., Any], packed: bytes, cases: str) -> None:
        self.packed = packed
        self.case = Case(**unpack(packed))
        self.adaptive_checks: set[str] = set()
        self._step, self._right = step, right
        self._answers: dict[bytes, Plain] = {}
        if missing := [name for name in step.parameters if name not in vars(self.case)]:
            raise InputError(
                f"cases.py: `{cases}` needs the field `{missing[0]}`, for {step.name}."
            )
        self.call = step.call(self.case)
        self.expected = self.answer(self.call)
        # A check may make one call twice on purpose, and then it is really made twice.
        wanted = Counter([self.call])
        for check in step.checks:
            if check.cases == cases and check.body:
                wanted |= self._independent_calls(check)
        self.calls = list(wanted.elements())

    def answer(self, call: bytes) -> Plain:
        if call not in self._answers:
            self._answers[call] = answer(self._right, call)
            if not fits(self._answers[call], self._step.form(call)):
                raise InputError(
                    f"checks.py: the reference gives {self._answers[call]} for {self._show(call)}, "
                    "which is not finite or does not fit the step's `returns`. The forms are "
                    "float, int, bool, Array, Many, Maybe, and tuples or lists of them."
                )
        return self._answers[call]

    def _independent_calls(self, check: Check) -> Counter[bytes]:
        """A call that changes when the replies do would give away an answer, so it stays live."""
        made: Counter[bytes] = Counter()
        made_anyway: Counter[bytes] = Counter()

        def truthful(call: bytes) -> Reply:
            made[call] += 1
            return Reply(self.answer(call))

        def lying(call: bytes) -> Reply:
            made_anyway[call] += 1
            return Reply(_disturbed(self._answers[call]))

        if not holds(self._step, check, self.case, truthful, self.expected):
            raise InputError(
                f"checks.py: the reference fails `{check.name}` on {self._show(self.call)}. "
                "Mend the check, the reference or the cases."
            )
        if made.total() > 1:
            with suppress(Exception):  # nonsense replies may upset the check in any way
                holds(self._step, check, self.case, lying, self.expected)
            if made_anyway != made:
                self.adaptive_checks.add(check.name)
            return made & made_anyway
        return made

    def _show(self, call: bytes) -> str:
        return f"{self._step.name}({literal(unpack(call))[1:-1]})"


def _disturbed(value: Plain) -> Plain:
    if isinstance(value, list):
        return [_disturbed(item) for item in value]
    if isinstance(value, bool) or value is None:
        return value if value is None else not value
    return value + (1 if isinstance(value, int) else 0.123456789)
