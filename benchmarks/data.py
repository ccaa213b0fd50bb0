"""The texts to measure on, and the models made from them, each made once."""

import gzip
from dataclasses import dataclass
from pathlib import Path

import ngram
from ngram.tasks.keystrokes import WORD
from ngram.text.reading import Reading


@dataclass(frozen=True)
class Data:
    folder: Path
    texts: list[Path]
    scratch: Path

    def file(self, name: str, part: str) -> Path:
        """`part` is train, valid, test or typing."""
        if part != "train":
            return self.folder / name / f"{part}.txt"
        path = self.scratch / f"{name}.txt"
        if not path.exists():
            path.write_bytes(gzip.decompress((self.folder / name / "train.txt.gz").read_bytes()))
        return path

    def lines(self, name: str, part: str) -> list[str]:
        return self.file(name, part).read_text("utf-8").split("\n")

    def tokenized(self, name: str, part: str) -> Path:
        """One line a sentence, in our own tokens, so that KenLM reads exactly what we do."""
        if name == "ptb":
            return self.file(name, part)
        path = self.scratch / f"{name}-{part}.tokens"
        if not path.exists():
            found = (Reading.LINES.sentences(line) for line in self.lines(name, part))
            sentences = (" ".join(map(Reading.LINES.fold, each[0])) for each in found if each)
            path.write_text("\n".join(sentences) + "\n", "utf-8")
        return path

    def model(self, name: str) -> Path:
        """With the default settings."""
        path = self.scratch / f"{name}-default.ngram"
        if not path.exists():
            ngram.train(self.file(name, "train"), tokenized=name == "ptb").save(path)
        return path

    def keystrokes(self, name: str, most: int) -> list[str]:
        """What stands in the box at evenly spread moments of typing the test text."""
        lines = [line[:300] for line in self.lines(name, "test") if WORD.search(line)]
        drafts = [line[:end] for line in lines[:2000] for end in range(1, len(line))]
        return drafts[:: len(drafts) // most][:most]
