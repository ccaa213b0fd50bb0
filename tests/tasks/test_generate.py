import os
import re
import statistics
import subprocess
import sys
from collections import Counter
from typing import get_args

import pytest

from ngram.settings import TrainedMethod
from tests.support.texts import sentences_of, train

METHODS = get_args(TrainedMethod)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "prompt", ["bees", "like", "purple tractors hum loudly", "", "Bees like clover."]
)
def test_any_prompt_gets_a_continuation(prompt, method):
    found = train("Bees like clover.").generate(prompt, seed=1, method=method)
    assert found.continuation
    assert found.text.startswith(prompt)
    assert not re.search("<s>|</s>|<unk>", found.text)


def test_one_sentence_is_enough_to_generate_from():
    assert train("Moss grows on stones.").generate(seed=0).text.startswith("Moss grows on stones.")


def test_a_seed_gives_the_same_text_in_any_process(story_file):
    command = [
        sys.executable,
        "-m",
        "ngram",
        "generate",
        "--model",
        story_file,
        "--seed=7",
        "--length=200",
    ]
    first, second = (
        subprocess.check_output(command, env={**os.environ, "PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert first == second
    assert len(first.split()) == 200


@pytest.mark.parametrize("top_k", [0, 40])
def test_quotes_and_brackets_match(story, top_k):
    quoted = train('She said "go home now" twice. / We go home early.')
    for model in (quoted, story):
        for seed in range(40):
            text = model.generate(seed=seed, temperature=1.5, top_k=top_k, length=seed % 9 + 1).text
            assert text.count('"') % 2 == 0, text
            assert text.count("(") == text.count(")"), text


@pytest.mark.parametrize("method", METHODS)
def test_likeliest_words_do_not_loop(method):
    assert 0 < train("a b a b a b a b").generate(greedy=True, method=method).words <= 10


def test_the_conversation_does_not_start_a_loop(chat):
    for seed in range(10):
        text = chat.generate("we go", history=["we go on and on and on and on"] * 5, seed=seed).text
        assert "on and on and on" not in text


def test_backoff_samples_only_what_followed_the_history():
    model, plain = train("a b / a b / a b / a c / d e"), {"temperature": 1, "top_k": 0, "top_p": 1}
    drawn = Counter(
        model.generate("a", method="backoff", length=1, seed=seed, **plain).continuation
        for seed in range(400)
    )
    assert set(drawn) == {"b", "c"}
    assert drawn["b"] / 400 == pytest.approx(0.75, abs=0.07)


def test_the_numbers_are_those_of_score(chat):
    found = chat.generate("I was thinking", seed=7)
    assert found.tokens == chat.score(found.text).tokens


def test_a_reply_opens_with_what_followed_the_question():
    model = train("Is it raining? Only a drizzle today. / Is it late? Nearly ten by now.")
    found = model.generate("Tell me, is it raining?", seed=1, sentences=1)
    assert found.continuation.startswith("Only a drizzle")
    assert found.openings[0].ending.lower() == "is it raining?"


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        (
            "How are you doing?",
            r"[^.?!\n]*\b(good|well|great|fine|alright|ok|okay|awesome|wonderful|fantastic)\b",
        ),
        ("Where are you from?", r"(I'm|Im|I am)( \w+)? from [^?]"),
    ],
)
def test_most_replies_answer_a_common_question(chat, question, answer):
    replies = [chat.generate(question, seed=seed).continuation for seed in range(40)]
    assert sum(bool(re.match(answer, reply, re.IGNORECASE)) for reply in replies) >= 20


@pytest.mark.parametrize("prompt", ["I was thinking", "My favorite movie is", "I want to"])
def test_continuations_vary_and_are_long_enough(chat, prompt):
    found = [chat.generate(prompt, seed=seed).continuation for seed in range(40)]
    assert len(set(found)) >= 36
    assert statistics.median(len(text.split()) for text in found) >= 6


def test_copied_runs_are_marked_and_can_be_limited(story):
    source = "\n".join(sentences_of(story)).lower()
    for seed in range(10):
        free = story.generate("We", seed=seed, max_copy=0, sentences=1)
        (run,) = free.copied
        assert " ".join(t.text for t in free.tokens[run.first : run.stop]).lower() in source
        assert run.source.match.strip()
        assert not story.generate("We", seed=seed, max_copy=4).copied


def test_a_blocked_word_is_never_written_but_the_prompt_stays(story):
    for seed in range(20):
        found = story.blocking(["the"]).generate("The fox saw the", seed=seed)
        assert found.text.startswith("The fox saw the ")
        assert not re.search(r"\bthe\b", found.continuation, re.IGNORECASE)


@pytest.mark.parametrize(
    ("corpus", "entry", "prompt"),
    [
        ("你是笨蛋。", "笨蛋", "你"),
        ("you son-of-a-gun now", "Son-of-a-gun", "you"),
        ("well thank you", "thank you", "well"),
    ],
)
def test_a_blocked_entry_may_be_several_tokens(corpus, entry, prompt):
    model = train(corpus).blocking([entry])
    for seed in range(10):
        assert entry.lower() not in model.generate(prompt, seed=seed).text.lower()


def test_a_flood_of_brackets_is_not_answered_in_kind(story):
    assert len(story.generate("(" * 5000, seed=1).continuation) < 500
