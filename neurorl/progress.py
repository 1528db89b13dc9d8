"""The progress bar that every model shows."""

from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def progress_bar(label: str, total: float, show: bool | None, items: Iterable[Any] | None = None) -> tqdm:
    """With `show` left open, the bar appears once a run has taken a second."""
    return tqdm(
        items,
        desc=label,
        total=total,
        disable=show is False,
        delay=0 if show else 1,
        mininterval=0.5,
        leave=False,
        bar_format="{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}",
    )
