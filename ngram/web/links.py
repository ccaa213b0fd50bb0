"""A share link holds one message, so the server stores nothing for it."""

import base64
import zlib

import msgspec
from msgspec.structs import replace

from ngram import NgramError
from ngram.web.turns import Message

LONGEST_LINK = 7_000  # characters; proxies refuse a request line beyond about 8,000
_LARGEST_UNPACKED = 500_000


def pack(message: Message) -> str:
    # An opening's ending quotes the message before it, which is not being shared.
    openings = [replace(opening, ending="") for opening in message.openings]
    data = zlib.compress(msgspec.json.encode(replace(message, openings=openings)), 9)
    code = base64.urlsafe_b64encode(data).decode().rstrip("=")
    if len(code) > LONGEST_LINK:
        raise NgramError("This message is too long for a link. About 2,000 words fit in one.")
    return code


def unpack(code: str) -> Message:
    try:
        data = base64.urlsafe_b64decode(code[:LONGEST_LINK] + "==")
        unpacker = zlib.decompressobj()
        message = msgspec.json.decode(unpacker.decompress(data, _LARGEST_UNPACKED), type=Message)
        if unpacker.eof:  # only then has its checksum been compared
            return message
    except (ValueError, zlib.error, msgspec.DecodeError, RecursionError):
        pass
    raise NgramError("This link is cut short or damaged. Ask for it again, and copy all of it.")
