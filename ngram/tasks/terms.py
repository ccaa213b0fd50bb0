"""A probability as a sum of terms that can be checked by hand."""

import numpy as np

from ngram.lm.chain import Chain, Link
from ngram.lm.components import IN_CLASS_PRIOR, Classes
from ngram.lm.memory import Recent
from ngram.lm.mixture import Mixture
from ngram.lm.predictor import Passage
from ngram.markers import UNK
from ngram.results import Term
from ngram.settings import METHODS
from ngram.tasks.transcript import Transcript

FORMULAS = {
    "mle": "p = C(h w) / C(h), for the longest history h that the text continues.",
    "laplace": "p = (C(h w) + k) / (C(h) + k × V), where V is the size of the vocabulary.",
    "backoff": "p = (C(h w) + k) / (C(h) + k × V), for the longest history h that the text "
    "continues. V is the size of the vocabulary.",
    "interpolation": "p = the sum of λ × C(h w) / C(h) over the histories h. An unseen history's "
    "λ is shared among the others.",
    "stupid-backoff": "score = C(h w) / C(h), times 0.4 for each word that h had to lose.",
    "witten-bell": "Each history h gives C(h w) / (C(h) + T), where T counts its different "
    "followers, and passes T / (C(h) + T) of its weight to the next.",
    "kneser-ney": "Each history gives (count − discount) / total, and passes what the discounts "
    "freed to the next. Below the highest order, a count is the number of different words seen "
    "before the n-gram.",
    "mixture": "A sum of Kneser-Ney, word classes and this text's own earlier words, weighed by "
    "how well each history is attested. Kneser-Ney's rows are (count − discount) / total, so "
    "their weights add up to more than its part.",
    "arpa": "p = the listed probability of the longest listed n-gram, times the back-off weights "
    "of the longer histories.",
}


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value - round(value)) < 1e-9 and value >= 1 else f"{value:.4g}"


def terms(transcript: Transcript, token: int) -> list[Term]:
    """The terms of the probability of the token that comes next."""
    predictor, sentence = transcript.engine.predictor, transcript.context().sentence
    if isinstance(predictor, Mixture):
        return _mixture_terms(transcript, predictor, token)
    known = token if token < transcript.vocabulary.size else UNK
    return _chain_terms(transcript, predictor, predictor.links(sentence), known)


def _chain_terms(transcript: Transcript, chain: Chain, links: list[Link], token: int) -> list[Term]:
    engine, found = transcript.engine, []
    method = "kneser-ney" if engine.method == "mixture" else engine.method
    component, counts, below = METHODS[method][0], engine.tables.counts, 0.0
    for n, history, row, weight in links:
        level, node = chain.levels[n], chain.trie.child(n, history, token)
        share = chain.share(n, np.array([node]), np.array([history]))
        estimate, below = share.own.item(), weight * share.passed.item()
        at = chain.rows[n].item(node)
        count, kept, total = level.counted.item(at), level.kept.item(at), level.total.item(row)
        continued = counts.continued(n - 1, history) if counts else 0
        if counts is None:
            arithmetic = f"10^{np.log10(kept):.4f}" if kept else "not listed"
        elif level.floor is not None and level.floor.item(row):
            k, outcomes = _number(level.floor.item(row) * total), chain.trie.size - 1
            arithmetic = f"({_number(count)} + {k}) / ({continued:,} + {k} × {outcomes:,})"
        elif not continued:
            arithmetic = "never seen"
        elif method == "witten-bell":
            arithmetic = f"{_number(count)} / ({continued:,} + {_number(total - continued)})"
        elif method == "kneser-ney" and count:
            arithmetic = f"({_number(count)} − {count - kept:.3f}) / {_number(total)}"
        else:
            arithmetic = f"{_number(count)} / {_number(total)}"
            if method == "interpolation":
                estimate, weight = count / total, weight - below
        words = transcript.seen[len(transcript.seen) - n + 1 :]
        label = " ".join(map(transcript.spelling, words)) or "no history"
        shown = count if counts else None
        found.append(
            Term(component, label, n, shown, arithmetic, estimate, weight, weight * estimate)
        )
        if not below:
            return found
    arithmetic, uniform = f"1 / {chain.trie.size - 1:,}", chain.uniform
    return [
        *found,
        Term(component, "any word", 0, None, arithmetic, uniform, below, below * uniform),
    ]


def _mixture_terms(transcript: Transcript, mixture: Mixture, token: int) -> list[Term]:
    seen, sentence = transcript.seen, transcript.context().sentence
    passage = Passage(np.array([*seen, token]), transcript.start, np.zeros(1, np.int64))
    evidence, masses, values = (table[-1] for table in mixture.breakdown(passage)[0])
    scales = mixture.gate.scales(evidence, masses)
    found, known, recent = [], token if token < mixture.size else UNK, Recent(seen)
    if values[0]:  # else only the conversation has this word
        links = mixture.words.chain.links(sentence)
        scaled = [link._replace(reach=link.reach * scales.item(link.n - 1)) for link in links]
        found = _chain_terms(transcript, mixture.words.chain, scaled, known)

    is_token, arithmetic = recent.words == token, []
    for component in mixture.others:
        if isinstance(component, Classes):
            arithmetic += _class_arithmetic(component, sentence, recent, token, bool(values[0]))
        else:
            arithmetic += [
                f"{weights[is_token].sum():.3g} / {weights.sum():.3g}"
                for weights in recent.matching
            ]
    first = len(mixture.words.parts)
    for i, (part, worked) in enumerate(zip(mixture.parts[first:], arithmetic, strict=True), first):
        if mass := masses.item(i):
            value, scale = values.item(i), scales.item(i)
            found.append(
                Term(
                    part.component,
                    part.name,
                    None,
                    None,
                    worked,
                    value / mass,
                    scale * mass,
                    scale * value,
                )
            )
    return found


def _class_arithmetic(
    component: Classes, sentence: list[int], recent: Recent, token: int, trained: bool
) -> list[str]:
    """p(class) × p(word | class), with the second from the training text, then the conversation."""
    classes, chain = component.classes, component.chain
    own = classes.of([token]).item()
    of_class = chain.probabilities(
        chain.links(classes.of(sentence).tolist()), np.array([own])
    ).item()
    in_class = classes.in_class.item(token if token < len(classes.in_class) else UNK) * trained
    repeats = recent.weights[recent.words == token].sum()
    total = recent.weights[classes.of(recent.words) == own].sum() + IN_CLASS_PRIOR
    return [
        f"{of_class:.3g} × {in_class:.3g}",
        f"{of_class:.3g} × ({repeats:.3g} + {in_class * IN_CLASS_PRIOR:.3g}) / {total:.3g}",
    ]
