"""Where a yes, a no or an option starts from, before any example."""

import pytest

from mcmemnet.tables.column_reader.sentences.polarity import agreement, naming


@pytest.mark.parametrize(
    ("question", "sentence", "expected"),
    [
        ("Is parking included?", "Parking is included at no extra charge.", 1),
        ("Is parking included?", "Parking isn't included.", -1),
        ("Is parking included?", "Parking: none", -1),
        ("Is parking included?", "Meals are not provided, but parking is.", 1),
        ("Is parking included?", "The room is let without parking.", -1),
        ("Is parking included?", "Everything is included except parking.", -1),
        ("Can guests stay?", "Nobody else may sleep here, other than guests.", 1),
        ("Can guests stay?", "Guests may stay if they do not disturb others.", 1),
        ("Can guests stay?", "Guests may stay for no more than a week.", 1),
        ("Can guests stay?", "Overnight guests are forbidden.", -1),
        ("Can guests stay?", "Guests are not prohibited.", 1),
        ("Can guests stay?", "We have no objection to guests.", 1),
        ("Is the deposit refundable?", "The deposit is forfeited.", -1),
        ("Does the firm pay for parking?", "You need not pay for parking.", 1),
        ("Are candles prohibited?", "You must not light candles.", 1),
        ("Are candles prohibited?", "Candles are welcome.", -1),
        ("Is the deposit refundable?", "The deposit is non-refundable.", -1),
        ("Smoker", "Do you smoke? No.", -1),
        ("Smoker", "Do you smoke? ☒ Yes ☐ No", 1),
        ("Smoker", "Do you smoke? [ ] Yes [x] No", -1),
        ("Smoker", "Do you smoke? Yes (ticked; not ticked: No)", 1),
        ("Smoker", "Do you smoke? No (ticked; not ticked: Yes)", -1),
        ("Is there a lift?", "☐ There is a lift", -1),
        ("Limit on claims", "We will never pay more than $500.", 1),
        ("Limit on claims", "There is no upper limit.", -1),
        ("Is parking included?", "You don't have to pay for parking.", 1),
        ("Is parking included?", "Parking is at your own expense.", -1),
        ("Is there a secrecy clause?", "You shall not tell anyone our secrets.", 1),
    ],
)
def test_agreement(question, sentence, expected):
    assert agreement(question, sentence) == expected


def test_an_item_takes_the_negation_that_opens_its_list():
    assert agreement("Is hail covered?", "hail or frost;", lead="We do not cover:") == -1
    assert agreement("Is hail covered?", "hail or frost;", lead="We cover:") == 1


@pytest.mark.parametrize(
    ("sentence", "option"),
    [
        ("Leave is paid.", "paid"),
        ("Leave is not paid.", "unpaid"),
        ("It is half paid.", "half paid"),
    ],
)
def test_the_option_that_a_sentence_names(sentence, option):
    assert max(["paid", "unpaid", "half paid"], key=lambda one: naming(one, sentence)) == option
