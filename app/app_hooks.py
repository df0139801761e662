"""What `panel serve` runs before the first visitor, and after each has gone."""

import asyncio
import ctypes
import gc
import sys
from typing import Any

AFTER_COLLECTION_SECONDS = 8  # Panel collects a session's garbage 5 s after it ends


def on_server_loaded(server_context: Any) -> None:
    from optiscope.app.page.page import warm_up
    from optiscope.app.worker import keep_one_ready

    sys.setswitchinterval(0.001)  # how long each write to a socket may wait for a computing thread
    keep_one_ready()
    warm_up()
    # Libraries make a million objects that never die; without this, every full collection stalls all visitors.
    gc.freeze()


def on_session_destroyed(session_context: Any) -> None:
    # glibc keeps freed memory for itself unless it is asked to give it back.
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        asyncio.get_running_loop().call_later(AFTER_COLLECTION_SECONDS, trim, 0)
