import pytest

from mcmemnet import Config, UserError
from mcmemnet.experiments.paper import published, rows
from mcmemnet.experiments.paper.reproduce import describe
from tests.experiments import studies


@pytest.fixture(scope="module")
def official(tmp_path_factory):
    folder = tmp_path_factory.mktemp("official")
    (folder / "vectors.txt").write_text("1 2\nbell 1 0\n")
    flags = [f"--word_vectors={folder / 'vectors.txt'}", f"--workdir={folder / 'report'}"]
    return studies.parse("--flagfile=reproduce.flags", "--order_controls", "--nodownload", *flags)


def test_each_row_differs_from_plain_training_as_its_name_says(official):
    planned = {row.name: row for row in rows.plan_rows(*official) if row.column == 22_000}
    plain = planned["MemNN"].runs[0].flags
    assert (plain["encoding"], plain["objective"]) == ("bag", "hard")
    assert (plain["target_size"], plain["transfer"], plain["chapters"]) == (22_000, "none", 1)
    cit = {"chapters": 5, "epochs": round(plain["epochs"] * 10 / 6)}
    joint, weighted = {"transfer": "joint"}, {"transfer": "weighted"}
    for name, changes in {
        "CIT": cit,
        "CIT reversed": cit | {"order": "hard_first"},
        "CIT random": cit | {"order": "random"},
        "SrcOnly": {"transfer": "source_only", "target_size": 11_000},
        "Pre-train": {"transfer": "pretrain"},
        "Jo-train": joint,
        "CIT+Jo-train": cit | joint,
        "W+Jo-train": weighted,
        "W+CIT+Jo-train": cit | weighted,
        "W2V": {"word_vectors": official[0].word_vectors},
    }.items():
        runs = planned[f"MemNN+{name}"].runs
        assert {k: v for k, v in runs[0].flags.items() if plain.get(k, v) != v} == changes
        assert [run.seed for run in runs] == [0, 1, 2]
    untrained = planned[rows.UNTRAINED].runs[0].flags
    assert untrained == plain | {"epochs": 1, "learning_rate": 1e-12}
    papers = [name for name, row in planned.items() if row.part == rows.PAPER]
    assert len(papers) == 13 and all(published.accuracies(name, "CNN-22K")[2] for name in papers)
    ours = [row.runs[0].flags for row in planned.values() if row.part == rows.OURS]
    assert [(flags["model"], flags.get("encoding"), "source" in flags) for flags in ours] == [
        ("self_supervised", "positional", True),
        ("match", None, False),
        ("match", None, True),
    ]


def test_no_run_is_planned_twice(official):
    planned = rows.plan_rows(*official)
    runs = rows.training_runs(*official, planned)
    # A seed has 14 rows at each of three sizes, one source-only run, and two of the choice reader.
    assert len({repr(run.flags) for run in runs}) == len(runs) == 3 * (14 * 3 + 1 + 2)
    needed = {folder for run in rows.baseline_runs(planned) for folder in run.needs}
    assert needed <= {run.folder for run in runs} - rows.spare_models(planned)


def test_each_transfer_row_of_table_4_has_a_random_control(official):
    table = {row.name: row for row in rows.plan_rows(*official) if row.column == "mctest/mc160"}
    transfers = [row for name, row in table.items() if name.startswith(("SW+D+A", "SW+D+W2V"))]
    assert len(transfers) == 7
    for row in transfers:
        own, control = (each.runs[0].settings.word_vectors for each in (row, table[row.control]))
        assert control == ("random:0", *own[1:])
    assert table["Choice"].runs[0].source == ("mctest/mc500",)


def test_a_skipped_row_is_still_trained_if_another_needs_its_vectors():
    study, models = studies.parse("--flagfile=reproduce_demo.flags", "--skip=memnn+srconly")
    planned = rows.plan_rows(study, models)
    assert rows.SOURCE_ONLY not in [row.name for row in planned]
    assert "source_only" in [run.transfer for run in rows.training_runs(study, models, planned)]
    with pytest.raises(UserError, match="--skip=CIT is not a row. They are: SW; "):
        describe(*studies.parse("--flagfile=reproduce_demo.flags", "--skip=CIT"))


def test_a_models_flags_add_to_its_file_and_a_file_replaces_it():
    flags = ["--paper_model=--hops=2", "--paper_model=--model=end_to_end", "--match_model="]
    _, models = studies.parse("--target=t", *flags, "--positional_model=demo.flags")
    assert (models.paper.model, models.paper.hops, models.match) == ("end_to_end", 2, None)
    assert models.positional.embedding_size == 64 != Config.embedding_size


def test_a_dry_run_needs_no_corpus(official):
    printed = describe(*official)
    assert "memnn-w-cit-jo-train-55000-seed-2" in printed and "sw-d-mc160-seed-0" in printed
    assert not official[0].folder.exists()
