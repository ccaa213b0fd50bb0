"""Word n-gram language models that suggest, generate, score and explain.

import ngram
ngram.load("chat").suggest("thank you ").suggestions[0].word  # 'for'
"""

from ngram.api import load, train
from ngram.errors import NgramError
from ngram.model import Model

__all__ = ["Model", "NgramError", "load", "train"]
