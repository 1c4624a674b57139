import numpy as np
import pytest
import scipy

from mcmemnet.review.audit import audit_of, drawn_so_far, is_right, judge
from mcmemnet.review.contents import Check, Reason
from mcmemnet.tables.cells import Cell, State, Value
from mcmemnet.tables.columns import Column


def verdicts(right, wrong=0):
    return [True] * right + [False] * wrong


@pytest.mark.parametrize(("right", "wrong", "unchecked"), [(9, 1, 40), (12, 0, 7), (0, 5, 300)])
def test_the_interval_holds_every_share_that_the_sample_does_not_rule_out(right, wrong, unchecked):
    others = np.arange(unchecked + 1)
    draw = scipy.stats.hypergeom(right + wrong + unchecked, right + others, right + wrong)
    possible = others[(draw.cdf(right) >= 0.025) & (draw.sf(right - 1) >= 0.025)] / unchecked
    assert audit_of(verdicts(right, wrong), unchecked).interval == (possible[0], possible[-1])


@pytest.mark.parametrize(("right", "wrong"), [(0, 0), (10, 0), (19, 1), (60, 0)])
def test_the_advice_is_enough_and_no_more(right, wrong):
    audit = audit_of(verdicts(right, wrong), 2000)

    def lowest_after(more):
        return audit_of(verdicts(right + more, wrong), 2000 - more).interval[0]

    assert lowest_after(audit.more - 1) < audit.goal <= lowest_after(audit.more)


def test_the_sentences():
    audit = audit_of(verdicts(19, 1), 2000)
    assert audit.finding == "75% to 100% right, going by 19 right of 20 random checks."
    assert audit.advice == "Check 34 more to show 90%."
    assert audit_of(verdicts(12, 8), 2000).advice == "To reach 90%, correct its least sure cells."
    assert audit_of(verdicts(1), 9).finding == "Too few to tell: 1 right of 1 random check."
    assert audit_of([], 5).advice == "With so few left, check all 5."
    assert audit_of(verdicts(3), 0).finding == "Every cell is checked."


def test_picking_the_right_or_the_wrong_cells_widens_the_interval_that_way():
    low, high = audit_of(verdicts(16, 4), 50).interval
    assert audit_of(verdicts(16, 4), 50, [True] * 100).interval[0] < low - 0.2
    assert audit_of(verdicts(16, 4), 50, [False] * 10).interval[1] > high


def test_random_checks_count_only_up_to_the_first_gap():
    reasons = {"a": Reason.RANDOM, "b": Reason.CHOSEN, "c": Reason.RANDOM, "d": Reason.RANDOM}
    checks = {content: Check("", content, (), reason) for content, reason in reasons.items()}
    drawn, following = drawn_so_far(["a", "b", "c", "new", "d"], checks)
    assert ([check.content for check in drawn], following) == (["a", "c"], "new")
    audit = judge(
        Column("x"), ["a", "b", "c", "new", "d"], checks, lambda _: Cell(State.NOT_STATED)
    )
    assert audit.finding.endswith("check it at random, and 1 more can count again.")


def test_a_text_with_a_word_missing_is_wrong():
    assert is_right(Column("a"), [Value("ALDER MILLS LTD.")], [Value("Alder Mills Ltd")])
    assert not is_right(Column("a"), [Value("Alder Mills")], [Value("Alder Mills Ltd")])
