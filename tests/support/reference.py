"""The methods again, slowly, from dictionaries and straight from their definitions."""

from collections import Counter


class Reference:
    def __init__(self, sentences, order):
        self.order, self.counts = order, Counter()
        self.outcomes = sorted({word for words in sentences for word in words} | {"</s>", "<unk>"})
        for words in sentences:
            padded = ("<s>", *words, "</s>")
            for end in range(2, len(padded) + 1):
                self.counts.update(padded[start:end] for start in range(max(0, end - order), end))

    def probability(self, method, words, word):
        known = ("<s>", *(w if w in self.outcomes else "<unk>" for w in words))
        history = known[max(0, len(known) - self.order + 1) :]
        return getattr(self, method.replace("-", "_"))(history, word)

    def total(self, history):
        return sum(self.counts[(*history, word)] for word in self.outcomes)

    def longest_seen(self, history):
        return history if self.total(history) else self.longest_seen(history[1:])

    def mle(self, history, word):
        history = self.longest_seen(history)
        return self.counts[(*history, word)] / self.total(history)

    def laplace(self, history, word):
        return (self.counts[(*history, word)] + 1) / (self.total(history) + len(self.outcomes))

    def backoff(self, history, word):
        return self.laplace(self.longest_seen(history), word)

    def stupid_backoff(self, history, word):
        if count := self.counts[(*history, word)]:
            return count / self.total(history)
        return 0.4 * self.stupid_backoff(history[1:], word) if history else 0

    def witten_bell(self, history, word):
        lower = self.witten_bell(history[1:], word) if history else 1 / len(self.outcomes)
        kinds = sum(self.counts[(*history, other)] > 0 for other in self.outcomes)
        if not kinds:
            return lower
        return (self.counts[(*history, word)] + kinds * lower) / (self.total(history) + kinds)

    def adjusted(self, gram):
        if len(gram) == self.order or gram[0] == "<s>":
            return self.counts[gram]
        return sum(self.counts[(before, *gram)] > 0 for before in ("<s>", *self.outcomes))

    def discounts(self, n):
        t = Counter(self.adjusted(gram) for gram in self.counts if len(gram) == n)
        if t[1] and t[2] and t[3]:
            y = t[1] / (t[1] + 2 * t[2])
            found = [k - (k + 1) * y * t[k + 1] / t[k] for k in (1, 2, 3)]
            if all(0 <= d <= k for k, d in enumerate(found, 1)):
                return [0, *found]
        return [0, 0.5, 1, 1.5]

    def kneser_ney(self, history, word):
        lower = self.kneser_ney(history[1:], word) if history else 1 / len(self.outcomes)
        counts = {other: self.adjusted((*history, other)) for other in self.outcomes}
        if not (total := sum(counts.values())):
            return lower
        discounts = self.discounts(len(history) + 1)
        freed = sum(discounts[min(count, 3)] for count in counts.values())
        return (counts[word] - discounts[min(counts[word], 3)] + freed * lower) / total
