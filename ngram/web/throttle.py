"""Rate limits. Those for an address leave room for a classroom behind it."""

from limits import RateLimitItem, RateLimitItemPerHour, RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from werkzeug.exceptions import TooManyRequests

UPLOADS_PER_VISITOR = RateLimitItemPerHour(60)
UPLOADS_PER_ADDRESS = RateLimitItemPerHour(300)
POINTS_PER_ADDRESS = RateLimitItemPerMinute(60_000)  # a keystroke is one point


class Throttle:
    def __init__(self) -> None:
        self._limiter = FixedWindowRateLimiter(MemoryStorage())

    def upload(self, owner: str, address: str) -> None:
        self._spend(UPLOADS_PER_VISITOR, owner, 1, "uploads in one hour")
        self._spend(UPLOADS_PER_ADDRESS, address, 1, "uploads in one hour from your network")

    def query(self, address: str, points: int) -> None:
        self._spend(POINTS_PER_ADDRESS, address, points, "requests in one minute from your network")

    def _spend(self, limit: RateLimitItem, key: str, cost: int, what: str) -> None:
        if not self._limiter.hit(limit, key, cost=cost):
            raise TooManyRequests(
                f"That is too many {what}. Try again later.", retry_after=limit.get_expiry()
            )
