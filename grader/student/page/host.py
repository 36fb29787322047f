"""What Python needs from the worker that it runs in. static/worker.js provides it."""

from typing import Protocol


class Host(Protocol):
    """The worker also raises `TICK` many times a second, whenever Python can take a signal."""

    def alive(self, seconds: float) -> None:
        """The page ends the worker if it now hears nothing for `seconds`."""

    def reached(self, line: str) -> None:
        """Should the worker be lost now, it was to this line."""

    def draft(self, value: str) -> None:
        """Give the page something to show while it waits for the answer, as JSON."""

    def superseded(self) -> bool:
        """Take in the page's messages, and say whether it still wants the answer."""


TICK = 27  # SIGPROF, which Python on Windows cannot name
