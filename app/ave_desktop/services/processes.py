"""Starts the processes that work for this one."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any
lazy import ctypes

_IDLE_PRIORITY_CLASS = 0x40


def spawn(serve: Callable[..., None], *arguments: Any, daemon: bool) -> tuple[BaseProcess, Connection]:
    """Runs `serve(pipe, *arguments)`, and gives the pipe's other end. A daemon can't start processes of its own."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_begin, args=(serve, theirs, *arguments), daemon=daemon)
    process.start()
    theirs.close()
    return process, ours


def lower_priority() -> None:
    """Of this process, and of those that it starts."""
    if sys.platform == "win32":
        this_process = ctypes.c_void_p(-1)
        ctypes.windll.kernel32.SetPriorityClass(this_process, _IDLE_PRIORITY_CLASS)
    else:
        os.nice(19)


def _begin(serve: Callable[..., None], *arguments: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the process that started this one to handle.
    serve(*arguments)
