"""The right path through a training loop, as calls that stop part of the way."""

from collections.abc import Callable, Iterator
from typing import Any

from grader.assignment import Case, Step
from grader.assignment.results import coerce
from grader.core.bank.model import Waypoint
from grader.core.judge.properties import answer

_EPOCHS = 5
_CARDS = 6


def right_path(step: Step, right: Callable[..., Any], case: Case) -> Iterator[Waypoint]:
    if not (loop := step.loop):
        return
    fields = vars(case)
    state, earlier = fields[loop.state], None
    once = {loop.epochs: 1} if loop.epochs else {}
    for epoch in range(1, min(fields[loop.epochs], _EPOCHS) + 1) if loop.epochs else [None]:
        call = step.call(case, **dict.fromkeys(once, epoch))
        reached = answer(right, call)
        yield Waypoint(epoch, None, call, reached)
        if reached == earlier:  # training had already stopped
            return
        for card in range(1, min(len(fields[loop.cards[0]]), _CARDS) + 1):
            first_cards = {name: fields[name][:card] for name in loop.cards}
            part = step.call(case, **first_cards, **once, **{loop.state: state})
            yield Waypoint(epoch, card, part, answer(right, part))
        state, earlier = coerce(reached, step.form(call))[0], reached
