"""A process of the pool. It reads the terms and then jobs, and answers each with an outcome."""

import os
import pickle
import pkgutil
import signal
import sys
import threading
import traceback
from contextlib import suppress
from queue import SimpleQueue
from typing import Any

from grader.core.streams import write_any_text
from grader.core.text import printable
from grader.sandbox import confined, sandboxed


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the pool to act on
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    if sys.platform == "linux":
        from grader.sandbox.confine.privileges import die_with_parent

        die_with_parent()  # even from inside a call into C, which `listen` cannot interrupt
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # an author's print() must not get among the replies
    # On Windows, whatever so much as looks at a pipe waits while `listen` is reading it.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    write_any_text()
    inbox: SimpleQueue[Any] = SimpleQueue()

    def listen() -> None:
        """The pipe closes however the pool ends, even by SIGKILL, and then this process ends."""
        try:
            with suppress(EOFError, pickle.UnpicklingError):
                while True:
                    inbox.put(pickle.load(requests))
        finally:
            os.kill(os.getpid(), signal.SIGTERM)
            inbox.put(None)  # a signal that comes just before a wait does not end it

    with sandboxed() if "--unconfined" in sys.argv else confined() as executor:
        name, _, method = sys.argv[1].rpartition(".")
        owner = pkgutil.resolve_name(name)
        threading.Thread(target=listen, daemon=True).start()
        do = getattr(owner(inbox.get(), executor), method)
        for job in iter(inbox.get, None):
            try:
                outcome = do(job)
            except Exception:
                outcome = job.failure(printable(traceback.format_exc()))
            with suppress(BrokenPipeError):
                replies.write(pickle.dumps(outcome))
                replies.flush()


if __name__ == "__main__":
    main()
