"""A connection whose quick requests are answered one at a time.

NumPy lets go of the GIL many times in one suggestion, so threads that overlap spend more time
handing it over than working.
"""

import threading
from typing import Any

from waitress.channel import HTTPChannel

_QUICK_SECONDS = 0.03
_KEYSTROKE_BYTES = 16_000


class TakingTurns(HTTPChannel):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        self.reading = False
        self.answered = threading.Event()
        super().__init__(*arguments, **options)

    def schedule(self) -> None:
        """Stands in for the server's `add_task`. What is being read is left to `handle_read`."""
        if not self.reading:
            self.server.task_dispatcher.add_task(self)  # type: ignore[arg-type]

    def handle_read(self) -> None:
        self.reading = True
        super().handle_read()
        self.reading = False
        if len(self.requests) == 1 and _is_keystroke(self.requests[0]):
            self.service()  # on this thread, which saves waking another
        elif self.requests:
            self.answered.clear()
            self.schedule()
            self.answered.wait(_QUICK_SECONDS)  # a slower one goes on in the background

    def service(self) -> None:
        super().service()
        self.answered.set()


def _is_keystroke(request: Any) -> bool:
    """The page's request for suggestions never waits for a model to be built."""
    return (
        not request.error
        and request.path == "/suggest"
        and request.body_bytes_received < _KEYSTROKE_BYTES
    )
