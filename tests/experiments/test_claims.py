"""Verdicts and cells, from outcomes that are made up so that the right ones are known."""

import numpy as np
import pytest

import mcmemnet
from mcmemnet.evaluation.outcomes import Outcomes
from mcmemnet.experiments.paper import rows, tables
from mcmemnet.experiments.paper.claims import holm, judge_claims
from mcmemnet.experiments.paper.corpora import Corpora
from mcmemnet.experiments.paper.results import Results
from tests.experiments import studies

# Right answers of 40 with the first seed, on the small target and on the large.
RIGHT = {
    rows.PLAIN: (10, 30),
    rows.CIT: (11, 30),
    rows.PRETRAIN: (10, 10),
    rows.JOINT: (30, 30),
    rows.WEIGHTED: (30, 10),
    rows.BEST: (34, 30),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("claims")
    labels = "".join(f"test{n:03d};{'Paraphrasing' if n < 10 else 'other'}\n" for n in range(41))
    (folder / "labels.csv").write_text(f"ID;Label\n{labels}")
    flags = ["--target_size=20", "--target_size=40", f"--categories={folder / 'labels.csv'}"]
    study, models = studies.parse(*studies.write_inputs(folder), *flags, "--mctest=")
    planned = [row for row in rows.plan_rows(study, models) if row.name in RIGHT]
    ids = [f"test{n:03d}" for n in range(40)]
    for row in planned:
        for run in row.runs:
            correct = np.arange(40) < RIGHT[row.name][row.column == 40] + run.seed
            outcomes = Outcomes(ids, np.arange(40) // 2, correct, [None] * 40, [""] * 40)
            for split in ("train", "validation", "test"):
                outcomes.save(run.folder / "outcomes" / f"{split}.json")
            (run.folder / "results.json").write_text("{}")
    return Results(planned, Corpora(study, 2), ())


def test_verdicts(results):
    claims, untested = judge_claims(results)
    assert not untested
    assert [(c.claim.split()[0], round(c.difference, 1), c.verdict) for c in claims] == [
        ("The", 2.5, "Not shown"),
        ("The", 0, "Not shown"),
        ("Joint", 50, "Supported"),
        ("Joint", 0, "Not shown"),
        ("Joint", 50, "Supported"),
        ("Joint", 50, "Supported"),
        ("Weighting", 0, "Not shown"),
        ("Weighting", -50, "Contradicted"),
        ("The", 60, "Supported"),
        ("The", 0, "Not shown"),
        ("Transfer", 60, "Supported"),
    ]
    paired = mcmemnet.compare(results.folders(rows.CIT, 20), results.folders(rows.PLAIN, 20))
    assert (claims[0].p_value, (claims[0].low, claims[0].high)) == (paired.p_value, paired.interval)
    assert (claims[0].paper, claims[0].same_corpus) == (pytest.approx(49.04 - 46.08), False)


def test_weighting_is_not_judged_where_it_changes_no_weight(results, monkeypatch):
    monkeypatch.setitem(results.corpora.source.counts, "train", 41)
    claims, (untested,) = judge_claims(results)
    assert [c.difference for c in claims if c.claim.startswith("Weighting")] == [0]
    assert "F is 0.976" in untested


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_a_cell_is_the_mean_over_seeds_beside_the_papers_figure(results):
    cell = tables.table_2(results).at(rows.PLAIN, results.corpora.columns[20].label, "Test")
    assert (cell.value, cell.seeds) == (pytest.approx(100 * 11 / 40), 3)
    assert cell.low < cell.value < cell.high
    assert (cell.paper, cell.paper_data, cell.same_corpus) == (46.08, "CNN-11K", False)


def test_table_3_takes_a_users_labels(results):
    table = tables.table_3(results)
    plain = {cell.column: (cell.value, cell.paper) for cell in table.cells[:2]}
    assert plain == {
        "Paraphrasing (10)": pytest.approx((100, 100 * 20 / 41)),
        "other (30)": (pytest.approx(100 / 30), None),
    }
    assert "1 ids in --categories" in table.notes[-1] and "rule-made" not in str(table.notes)


def test_failed_runs_count_as_missing(results):
    failed = [*results.folders(rows.CIT, 20), results.folders(rows.PLAIN, 20)[2]]
    fewer = Results(results.rows, results.corpora, failed)
    claims, untested = judge_claims(fewer)
    assert len(claims) == 10 and "needs runs of both MemNN+CIT and MemNN" in untested[0]
    cell = tables.table_2(fewer).cells[2]
    assert (cell.value, cell.seeds, cell.missing_seeds) == (pytest.approx(100 * 10.5 / 40), 2, 1)
