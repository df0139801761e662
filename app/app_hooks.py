"""Run by `panel serve` once, before the first visitor."""

import gc
from typing import Any


def on_server_loaded(server_context: Any) -> None:
    from optiscope.app.page.page import warm_up

    warm_up()
    # Libraries make a million objects that never die; without this, every full collection stalls all visitors.
    gc.freeze()
