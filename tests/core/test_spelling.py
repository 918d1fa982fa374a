import random

import pytest

from ave_desktop.core.spelling import finder, spell


def finds(typed, text):
    return bool(finder(spell(typed)).search(spell(text)))


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("cafe creme", "Un CAFÉ, crème !"),
        ("strasse", "Die Straße"),
        ("lodz", "Łódź"),
        ("dont", "I don’t know"),
        ("don't", "I dont know"),
        ("anna", "Anna's hat"),
        ("e-mail", "an email"),
        ("well known", "a well-known face"),
        ("1000", "1,000 takes"),
        ("東京", "明日は東京へ行きます。"),
        ("カメラ", "ｶﾒﾗを回して"),
        ("서울", "서울에서 만나요"),
        ("مرحبا", "مَرْحَبًا بكم"),
        ("नमस्ते", "नमस्ते दुनिया"),
    ],
)
def test_case_accents_and_punctuation_do_not_matter(typed, text):
    assert finds(typed, text)


@pytest.mark.parametrize(
    ("typed", "text"),
    [("cat", "location"), ("car", "card"), ("away", "a way"), ("good morning", "morning good"), ("かき", "かぎ")],
)
def test_other_words_are_not_found(typed, text):
    assert not finds(typed, text)


def test_any_run_of_words_is_found_in_its_text():
    dice = random.Random(1)
    for _ in range(500):
        words = ["".join(dice.choices("abÉß東が한ก'.*([\\^-9\u0301", k=dice.randint(1, 5))) for _ in range(6)]
        first = dice.randrange(6)
        typed = " ".join(words[first : dice.randint(first + 1, 6)])
        assert not spell(typed) or finds(typed, " ".join(words)), (typed, words)
