"""Word n-gram language models that suggest, generate, score and explain.

import ngram
ngram.load("chat").suggest("thank you ").suggestions[0].word  # 'for'
"""

from typing import TYPE_CHECKING

from ngram.errors import NgramError

__all__ = ["Model", "NgramError", "load", "train"]

if TYPE_CHECKING:
    from ngram.api import load, train
    from ngram.model import Model
else:

    def __getattr__(name: str) -> object:
        """The rest loads on first use, which lets the command line start sooner."""
        if name not in __all__:
            raise AttributeError(f"module 'ngram' has no attribute {name!r}")
        from ngram import api

        return getattr(api, name)

    def __dir__() -> list[str]:
        return __all__
