"""The two ways in which a worker begins: forked from a template, or as a fresh interpreter."""

import gc
import os
import signal
import socket
import sys
import traceback
from pathlib import Path
from typing import NoReturn

import numpy.random  # noqa: F401  Loaded once here, not once in each worker.

from grader.sandbox.confine.layers import Confiner
from grader.sandbox.scratch import remove
from grader.sandbox.worker import serve


def main(mode: str, folder: str, landlock_limit: str, *import_paths: str) -> NoReturn:
    confiner = Confiner(Path(folder), int(landlock_limit))
    # From here on only the standard library and NumPy can be imported, on every machine alike.
    del sys.path[-len(import_paths) :]
    if mode == "fresh":
        serve(confiner.enter)
    try:
        _fork_on_request(socket.socket(fileno=0), confiner)
    finally:
        remove(Path(folder))  # the grader may have been killed
        os._exit(0)


def _fork_on_request(control: socket.socket, confiner: Confiner) -> None:
    """One worker at a time: fork when sent three descriptors, kill when sent anything else."""
    gc.freeze()
    while descriptors := socket.recv_fds(control, 1, 3)[1]:
        worker = os.fork()
        if not worker:
            control.detach()
            _become_worker(descriptors, confiner)
        try:
            for descriptor in descriptors:
                os.close(descriptor)
            control.sendall(worker.to_bytes(4))
            control.recv(1)
        finally:
            os.kill(worker, signal.SIGKILL)
            os.waitpid(worker, 0)
        control.sendall(b".")


def _become_worker(descriptors: list[int], confiner: Confiner) -> NoReturn:
    try:
        for standard, descriptor in enumerate(descriptors):
            os.dup2(descriptor, standard)
            os.close(descriptor)
        os.setsid()
        serve(confiner.enter)
    except BaseException:
        traceback.print_exc()
    os._exit(1)
