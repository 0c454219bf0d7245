"""What a forked worker, as of `n_process` or `gunicorn --preload`, does about its parent's threads.

It inherits the thread pools of torch and ONNX Runtime without their threads, and would wait for
those for ever, both to use a pool and to close it.
"""

import ctypes
import os
from threading import RLock
from typing import Any
from weakref import WeakKeyDictionary

import torch

from ..collector import resume_collector

# Held while an encoder changes state or a session opens, so that no fork copies half of that.
lock = RLock()
# ONNX Runtime's open sessions, by owner and by number of threads.
sessions: WeakKeyDictionary[Any, dict[int, Any]] = WeakKeyDictionary()


def _enter_child() -> None:
    lock.release()
    resume_collector()
    torch.set_num_threads(1)
    for own in sessions.values():
        for threads in own.keys() - {1}:
            # A reference that is never given back: the session is not closed, even at exit.
            ctypes.pythonapi.Py_IncRef(ctypes.py_object(own.pop(threads)))


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=lock.acquire, after_in_parent=lock.release, after_in_child=_enter_child
    )
