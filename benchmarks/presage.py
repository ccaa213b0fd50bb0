"""Presage through its C interface, with static trigrams of a given text."""

import ctypes
import os
from pathlib import Path

from benchmarks.measure import process

_Stream = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p)
_PROFILE = """<Presage>
<PredictorRegistry><PREDICTORS>Ngrams</PREDICTORS></PredictorRegistry>
<ContextTracker><ONLINE_LEARNING>no</ONLINE_LEARNING></ContextTracker>
<Selector><SUGGESTIONS>3</SUGGESTIONS><REPEAT_SUGGESTIONS>yes</REPEAT_SUGGESTIONS></Selector>
<Predictors><Ngrams>
<PREDICTOR>SmoothedNgramPredictor</PREDICTOR><LOGGER>ERROR</LOGGER><DBFILENAME>{}</DBFILENAME>
<DELTAS>0.01 0.1 0.89</DELTAS><LEARN>false</LEARN>
<DatabaseConnector><LOGGER>ERROR</LOGGER></DatabaseConnector>
</Ngrams></Predictors>
</Presage>"""


class Presage:
    def __init__(self, text: Path, scratch: Path) -> None:
        database, profile = scratch / "presage.db", scratch / "presage.xml"
        for n in (1, 2, 3):
            process("text2ngram", "-n", n, "-l", "-f", "sqlite", "-a", "-o", database, text)
        profile.write_text(_PROFILE.format(database))
        self.library, self.handle = ctypes.CDLL("libpresage.so.1"), ctypes.c_void_p()
        self.typed, self.nothing = ctypes.create_string_buffer(4096), ctypes.create_string_buffer(1)
        self.past = _Stream(lambda _: ctypes.addressof(self.typed))
        self.future = _Stream(lambda _: ctypes.addressof(self.nothing))
        home, os.environ["HOME"] = os.environ["HOME"], str(scratch)  # it writes there
        failed = self.library.presage_new_with_config(
            self.past, None, self.future, None, bytes(profile), ctypes.byref(self.handle)
        )
        os.environ["HOME"] = home
        if failed or not self.suggest("thank "):
            raise RuntimeError("Presage did not start.")

    def suggest(self, text: str) -> bytes | None:
        """Asks for three words, and returns the first."""
        self.typed.value, words = text.encode(), ctypes.POINTER(ctypes.c_char_p)()
        self.library.presage_predict(self.handle, ctypes.byref(words))
        first: bytes | None = words[0] if words else None
        self.library.presage_free_string_array(words)
        return first
