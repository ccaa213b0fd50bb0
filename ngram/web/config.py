"""What the operator may set, by a flag of `serve` or an environment variable."""

import ipaddress
import os
from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Any

from msgspec import Meta

from ngram.settings import Settings, check, table

MEGABYTE = 1_000_000


class Config(Settings, frozen=True, kw_only=True):
    host: Annotated[str, Meta(description="The address to listen on.")] = "127.0.0.1"
    port: Annotated[int, Meta(ge=0, le=65535, description="Also read from PORT.")] = 8000
    model: Annotated[
        list[str], Meta(description="Serve these models only, the first as the default.")
    ] = []
    allow_host: Annotated[
        list[str], Meta(description="A host name that visitors use, as behind a proxy.")
    ] = []
    client_header: Annotated[
        str | None, Meta(description="The header in which your proxy gives the visitor's address.")
    ] = None
    cors: Annotated[list[str], Meta(description="An origin whose pages may call the API.")] = []
    block: Annotated[
        str | None, Meta(description="A file of words that are never suggested or generated.")
    ] = None
    uploads: Annotated[
        bool | None, Meta(description="Let visitors train models. The default is on loopback only.")
    ] = None
    max_upload_mb: Annotated[float, Meta(ge=0.01, le=2000, description="The largest upload.")] = 50
    max_text_mb: Annotated[
        float, Meta(ge=0.01, le=2000, description="The most text in an upload, unpacked.")
    ] = 100
    quota_mb: Annotated[
        float, Meta(ge=0.01, le=10**9, description="Disk space for all visitors' models together.")
    ] = 10_000
    workers: Annotated[
        int, Meta(ge=1, le=64, description="How many processes answer requests, on Linux.")
    ] = 2
    jobs: Annotated[int, Meta(ge=1, le=64, description="How many models train at once.")] = 1
    expire_hours: Annotated[
        Annotated[float, Meta(ge=0.001, le=10**6)] | None,
        Meta(description="Delete visitors' models at this age. The default is never."),
    ] = None
    temporary: Annotated[
        bool, Meta(description="Tell visitors that this host does not keep its disk.")
    ] = False

    @property
    def on_loopback(self) -> bool:
        return is_loopback(self.host)

    @property
    def largest_upload(self) -> int:
        return int(self.max_upload_mb * MEGABYTE)


@lru_cache(64)
def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def configure(flags: Mapping[str, Any]) -> Config:
    """Flags win over NGRAM_ variables, in which commas part the items of a list."""
    values: dict[str, Any] = {"port": port} if (port := os.environ.get("PORT")) else {}
    for name, setting in table(Config).items():
        if value := os.environ.get(f"NGRAM_{name.upper()}"):
            listed = setting.schema.get("type") == "array"
            values[name] = [item.strip() for item in value.split(",")] if listed else value
    return check(Config, {**values, **flags})
