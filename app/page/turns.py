"""Shares one interpreter among visitors: quick work goes first, and long work fills the gaps."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")
LONGEST_WAIT = 10  # polls, after which long work gets a slice anyway
POLL_SECONDS = 0.02
_pressing: set[object] = set()
_in_order = ThreadPoolExecutor(1)  # more threads would only fight over the GIL, and all finish later
_long_work = asyncio.Lock()


async def promptly(work: Callable[..., T], *arguments: Any) -> T:
    _pressing.add(ticket := object())
    try:
        return await asyncio.get_running_loop().run_in_executor(_in_order, work, *arguments)
    finally:
        _pressing.discard(ticket)


async def when_idle(work: Callable[..., T], *arguments: Any) -> T:
    """One slice at a time, for all visitors together."""
    async with _long_work:
        for _ in range(LONGEST_WAIT):
            if _pressing:
                await asyncio.sleep(POLL_SECONDS)
        return await asyncio.to_thread(work, *arguments)
