"""What queries return. The page, the JSON API and the terminal each render these."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

# JSON has no infinity, so the log of probability 0 is null there.
Log10 = Annotated[float, Meta(extra_json_schema={"type": ["number", "null"]})]


class Suggestion(Struct, frozen=True):
    word: str
    probability: float
    order: int  # of the longest n-gram of the training text that it ends; 0 if none
    matched: int  # how many of the last tokens that n-gram covers
    source: Literal["text", "conversation", "correction"]
    insert: str  # the word with the spaces that it needs, to put in place of the prefix


class Suggestions(Struct, frozen=True):
    suggestions: list[Suggestion]
    prefix: str  # the end of the text that a suggestion replaces
    context: list[str]  # the last tokens before it
    finished: bool  # the prefix is a word, and likelier than any suggestion
    inline: str  # text to append, if asked for and the model is confident
    method: str
    order: int


class Token(Struct, frozen=True):
    text: str
    probability: float
    order: int
    unknown: bool
    start: int  # in the result's text; </s> has its sentence's end


class Sentence(Struct, frozen=True):
    text: str
    first: int  # its tokens are tokens[first:stop]
    stop: int
    log10: Log10
    perplexity: float | None


class Score(Struct, frozen=True):
    text: str
    tokens: list[Token]
    sentences: list[Sentence]
    log10: Log10
    perplexity: float | None  # inf if a probability is 0; None if the method gives only scores
    words: int
    unknown: int
    unknown_share: float  # of the tokens other than </s>
    note: str | None  # why there is no finite perplexity
    method: str
    order: int


class Excerpt(Struct, frozen=True):
    """Some tokens of the training text, with a few on each side."""

    before: str
    match: str
    after: str


class Copied(Struct, frozen=True):
    first: int  # tokens[first:stop] stand in the training text in this order
    stop: int
    occurrences: int
    source: Excerpt


class Opening(Struct, frozen=True):
    """A sentence's first words, drawn from what followed an ending in the training text."""

    start: int  # text[start:end]
    end: int
    ending: str
    occurrences: int


class Generation(Score, frozen=True):
    continuation: str
    start: int  # of the continuation in the text
    seed: int
    new_sentence: bool  # the prompt was finished
    openings: list[Opening]
    copied: list[Copied]


class Term(Struct, frozen=True):
    """One addend of a probability: share = weight * estimate."""

    component: str
    label: str  # the history, or the part's name
    order: int | None
    count: float | None  # of the n-gram
    arithmetic: str  # how the estimate is worked out
    estimate: float
    weight: float
    share: float


class Alternative(Struct, frozen=True):
    word: str
    probability: float
    sampling_probability: float
    piece: str  # what to put after the explanation's `before` to take this word instead


class Explanation(Struct, frozen=True):
    index: int
    token: Token
    before: str  # the text up to the token
    context: list[str]
    formula: str
    terms: list[Term]
    similar: list[str]  # frequent words of its class
    sampling_probability: float  # after temperature, top-k and top-p
    alternatives: list[Alternative]
    ngram: str  # the longest n-gram of the training text that it ends
    occurrences: int | None  # None if the model holds no text
    excerpts: list[Excerpt]
    score: Score


class Comparison(Struct, frozen=True):
    orders: list[int]
    perplexities: dict[str, list[float | None]]  # by method, then order


class BigramTable(Struct, frozen=True):
    histories: list[str]
    words: list[str]
    totals: list[int] | None  # how often each history was continued
    counts: list[list[int]] | None  # a row per history
    probabilities: list[list[float]]
    whole: bool  # it lists the whole vocabulary
    method: str


class Evaluation(Struct, frozen=True):
    perplexity: float | None
    perplexity_known: float | None
    log10: Log10
    tokens: int
    unknown: int
    note: str | None
    method: str
    order: int
    top1: float | None = None
    top3: float | None = None
    keystrokes_saved: float | None = None


class LineScore(Struct, frozen=True):
    text: str
    log10: Log10
    perplexity: float | None
    tokens: int
    unknown: int


class Report(Struct, frozen=True):
    """How training went."""

    samples: list[list[str]]  # a few sentences, as tokens
    skipped: list[str]  # why, for each file that was left out
    perplexity_by_order: list[float]  # of known words in held-out text; empty if too little
    keystrokes_saved: float | None


class Info(Struct, frozen=True):
    order: int
    methods: list[str]
    default_method: str
    reading: str
    vocabulary: int  # V: the tokens, </s> and <unk>
    ngrams: list[int]  # by order
    words: int | None
    sentences: int | None
