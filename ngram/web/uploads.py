"""Making and changing a visitor's own models, for the page and the JSON API alike."""

import io
import secrets
from collections.abc import Mapping
from pathlib import PurePath
from typing import IO, Annotated, Any

from flask import request
from msgspec import Meta
from werkzeug.exceptions import Forbidden, TooManyRequests

from ngram import NgramError
from ngram.settings import Settings, Training, check
from ngram.store.shelf import new_id
from ngram.text.tokens import clean
from ngram.web import visitors
from ngram.web.catalog import Listing
from ngram.web.config import MEGABYTE, is_loopback
from ngram.web.site import site
from ngram.web.worker import Job

LONGEST_NAME = 60
MOST_FILES = 1_000
MOST_OWN_MODELS = 100
MOST_OWN_JOBS, MOST_JOBS = 3, 100
FORM_OVERHEAD = 500_000  # bytes, for the headings of the files
Name = Annotated[str, Meta(max_length=LONGEST_NAME, description="What to call the model.")]


class Upload(Training, frozen=True, kw_only=True):
    name: Name = ""
    text: Annotated[str, Meta(description="Text to train on, beside any files.")] = ""


class Change(Settings, frozen=True, kw_only=True):
    name: Name | None = None
    shared: Annotated[
        bool | None, Meta(description="True gives it an address that anyone may use.")
    ] = None


def allowed() -> bool:
    config = site().config
    if config.uploads is not None:
        return config.uploads
    # Another WSGI server may listen where the configuration does not say.
    return config.on_loopback and is_loopback(request.remote_addr or "")


def admit() -> None:
    """Call before the body is read."""
    config, jobs = site().config, site().catalog.jobs
    if not allowed():
        raise Forbidden("Uploads are off here. The operator can turn them on with --uploads.")
    request.max_content_length = config.largest_upload + FORM_OVERHEAD
    request.max_form_memory_size = request.max_content_length
    request.max_form_parts = MOST_FILES + len(Upload.__struct_fields__)
    owner = visitors.new_owner()
    site().throttle.upload(owner, visitors.address(config.client_header))
    jobs.sweep()
    unfinished = [job.owner for job in jobs.unfinished()]
    if unfinished.count(owner) >= MOST_OWN_JOBS or len(unfinished) >= MOST_JOBS:
        raise TooManyRequests("Too many models are waiting to train. Try again when one is done.")
    if len(jobs.shelf.all(owner)) >= MOST_OWN_MODELS:
        raise NgramError(f"The limit is {MOST_OWN_MODELS} models each. Delete one of yours.")
    jobs.shelf.check_room(jobs.waiting_bytes() + (request.content_length or 0))


def start(values: Mapping[str, Any]) -> Listing:
    """Start to train on the request's files and on the text among `values`."""
    upload, catalog, owner = check(Upload, values), site().catalog, visitors.new_owner()
    files = [file for _, file in request.files.items(multi=True) if file.filename]
    names = [_one_line(str(file.filename))[-200:] for file in files]
    inputs: list[IO[bytes]] = [file.stream for file in files]
    name = _one_line(upload.name) or (PurePath(names[0]).name.split(".")[0] if names else "")
    if upload.text.strip():
        names.append("The pasted text")
        inputs.append(io.BytesIO(upload.text.encode("utf-8-sig")))
    if not inputs:
        raise NgramError("There is no text to train on. Paste some, or choose a file.")
    settings = Training(**{field: getattr(upload, field) for field in Training.__struct_fields__})
    largest = int(site().config.max_text_mb * MEGABYTE)
    job = Job(new_id(owner), name[:LONGEST_NAME] or "My text", owner, names, settings, largest)
    catalog.jobs.start(job, inputs)
    return catalog.describe(job.id, owner)


def _one_line(text: str) -> str:
    return " ".join(clean(text).split())


def own(model_id: str, finished: bool = True) -> Listing:
    listing = site().catalog.describe(model_id, visitors.owner())
    if listing.kind != "own":
        raise Forbidden("Only a model that you made here can be changed or downloaded.")
    if finished and listing.state != "ready":
        raise NgramError(listing.error or "This model is still training.")
    return listing


def change(model_id: str, values: Mapping[str, Any]) -> Listing:
    listing, wanted, changes = own(model_id), check(Change, values), dict[str, Any]()
    if wanted.name is not None:
        changes["name"] = _one_line(wanted.name)
        if not changes["name"]:
            raise NgramError("A model's name cannot be empty.")
    if wanted.shared is not None and wanted.shared != bool(listing.address):
        changes["secret"] = secrets.token_urlsafe(16) if wanted.shared else None
    site().catalog.shelf.update(model_id, **changes)
    return own(model_id)


def delete(model_id: str) -> None:
    site().catalog.delete(own(model_id, finished=False).id)
