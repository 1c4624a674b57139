"""A span reader from training to serving."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import mcmemnet
from launch import _command, evaluate, export, predict
from mcmemnet import Reader, UserError
from mcmemnet.core import limits
from mcmemnet.evaluation import overlap
from mcmemnet.evaluation.outcomes import Outcomes
from mcmemnet.layers.pretrained import loading, precision
from mcmemnet.run_files import manifest
from mcmemnet.runs.graph_reader import GraphReader
from mcmemnet.runs.trained import Trained
from mcmemnet.training import checkpoint
from mcmemnet.training.split_features import SplitFeatures
from tests import invented, tiny_encoder
from tests.span import mill
from tests.training.test_resume import interrupt

TEST = mill.questions(20, "test")
ODD = [
    ("no_candidate", "", "When?"),
    ("no_blank", "It rained.", " "),
    ("too_long", "x" * (limits.BOOK_BYTES + 1), "When?"),
    ("ok", b"\xff\xfe. Ivo\xe2\x82 came\0.", b"Who \xff came?"),
    ("ok", "\ufeff😀 Zoe\u0308 sa\xadw 東京.\r\n" + "z" * 5000, "Whom did ___ see"),
    ("ok", "Nobody came by that long road. " * 8000 + "The mill opened in 1987.", "When? " * 600),
]


@pytest.fixture(scope="module")
def trained(encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("span")
    source = invented.source(folder / "source.jsonl", mill.questions(16, "source"))
    config = mill.config(
        folder, encoder, source=source, transfer="weighted", chapters=2, patience=0
    )
    return config, mcmemnet.train(config)


@pytest.fixture
def printed(capsys):
    def run(command, *flags):
        _command.run(command.main, command.Flags, ["--nodownload", *flags])
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return run


def test_the_curriculum_and_the_source_apply_and_the_loss_falls(trained):
    config, run = trained
    assert [epoch["in_play"] for epoch in run.history] == [32] * 3 + [64] * 3
    assert run.model.drills_refusing
    assert run.history[-1]["loss"] < 0.9 * run.history[0]["loss"]
    best, untrained = max(epoch["validation_f1"] for epoch in run.history), run.results["untrained"]
    assert untrained["kept"] == (best <= untrained["validation_f1"])
    assert any("can't be told whether training helps" in line for line in run.results["warnings"])
    assert mcmemnet.compare(config.folder, config.folder).difference == 0


def test_evaluate_repeats_the_results_and_scores_what_predict_prints(trained, printed):
    config, run = trained
    flags = f"--model_dir={config.folder}", "--split=test", "--float32"
    [result] = printed(evaluate, *flags, f"--data={config.target}")
    rounded = "precision_by_coverage"  # A confidence's last bits may tip its fourth decimal.
    assert result | {rounded: 0} == run.results["test"] | {rounded: 0}
    assert result[rounded] == [pytest.approx(row, abs=2e-4) for row in run.results["test"][rounded]]
    assert [result[part]["questions"] for part in ("with_answer", "without_answer")] == [15, 5]
    lines = printed(predict, *flags, f"--input={config.target}")
    marks = [overlap.f1(line["answer"], q.answers) for line, q in zip(lines, TEST, strict=True)]
    assert result["f1"] == pytest.approx(100 * sum(marks) / 20, abs=0.01)
    assert result["coverage"] == 5 * sum(line["status"] == "ok" for line in lines)


@pytest.mark.slow
def test_the_saved_model_agrees_with_the_reader_and_survives_odd_rows(trained, printed, tmp_path):
    flags = f"--model_dir={trained[0].folder}", "--always_answer", f"--export_dir={tmp_path}"
    [exported] = printed(export, *flags)
    rows = [(q.passage, q.question) for q in TEST[:4]] + [row[1:] for row in ODD]
    spelt = [
        [(t if isinstance(t, bytes) else t.encode()).decode("latin-1") for t in r] for r in rows
    ]
    requests = [
        {"passage": [row[0] for row in part], "question": [row[1] for row in part]}
        for part in (spelt, spelt[4:5])
    ]
    job = json.dumps({"folders": [exported["saved_model"]], "requests": requests})
    script = Path(__file__).parents[1] / "serving" / "serve_alone.py"
    done = subprocess.run([sys.executable, script], input=job, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]
    [[served, alone]] = json.loads(done.stdout)
    assert set(served) == {"answer", "start", "end", "confidence", "evidence", "status"}
    assert served["status"] == ["ok"] * 4 + [status for status, *_ in ODD]
    assert alone["status"] == ["no_candidate"]

    reader = Reader.load(trained[0].folder, always_answer=True, float32=True)
    for number, row in enumerate(rows):
        if isinstance(row[0], str):
            got = reader.answer(*row).to_dict()
            assert {n: got[n] for n in served} == pytest.approx(
                {n: served[n][number] for n in served}, abs=1e-4
            )


def test_a_run_that_does_not_beat_the_pretrained_reader_keeps_it_even_if_stopped(encoder, tmp_path):
    config = mill.config(tmp_path, encoder, epochs=1, learning_rate=1e-7, min_precision=0.99)
    interrupt(config, at=1, number=signal.SIGTERM)
    run = mcmemnet.train(config)
    assert run.results["untrained"]["kept"]
    assert invented.same_weights(
        run.model.transformer, loading.load(str(encoder), False).transformer
    )
    warnings = " ".join(run.results["warnings"])
    assert "keeps the weights that it started with" in warnings
    assert "--min_precision=0.99 can't be promised: it takes at least 230" in warnings


def test_a_few_validation_questions_do_not_choose_the_epoch(encoder, tmp_path, monkeypatch):
    scores, saved = iter([90.0, 10.0]), []
    monkeypatch.setattr(
        SplitFeatures, "measure", lambda *_: {"train": 0, "validation": next(scores)}
    )
    save = checkpoint.save_model
    monkeypatch.setattr(checkpoint, "save_model", lambda *given: saved.append(save(*given)))
    config = mill.config(
        tmp_path, encoder, epochs=2, target_size=8, keep_untrained=False, always_answer=True
    )
    assert not mcmemnet.train(config).model.drills_refusing and len(saved) == 2


@pytest.mark.parametrize(("after", "share"), [(35.0, None), (45.0, 0.4), (54.0, 0.0)])
def test_both_readers_read_unless_one_is_clearly_better(
    after, share, encoder, tmp_path, monkeypatch
):
    scores = iter([50.0, after])
    monkeypatch.setattr(
        SplitFeatures, "measure", lambda *_: {"train": 0, "validation": next(scores)}
    )
    splits = {"train": 100, "validation": 40, "test": 4}
    asked = {split: mill.questions(size, split) for split, size in splits.items()}
    invented.write(tmp_path / "mill.jsonl", **asked)
    config = mill.config(tmp_path, encoder, epochs=1, batch_size=50, always_answer=True)
    run = mcmemnet.train(config)
    assert run.results["untrained"]["kept"] == (share is None)
    assert Trained.load(config.folder).model.pretrained_share == (share or 0.0)
    assert run.model.prior_weights[1] > 0  # Here the passages with an answer are longer.
    answers = Reader.load(config.folder, float32=True).answer_all(asked["test"])
    scored = Outcomes.load(config.folder / "outcomes" / "test.json")
    assert [one.confidence for one in answers] == pytest.approx(scored.confidence, abs=1e-3)


def test_without_a_run_the_commands_use_a_pretrained_encoder(encoder, printed, tmp_path):
    book, page = tmp_path / "book.txt", tmp_path / "page.html"
    book.write_bytes("\ufeffZoë <b>came</b>.\r\nThe mill opened in 1987.".encode())
    flags = f"--encoder={encoder}", "--always_answer", f"--passage_file={book}", f"--html={page}"
    [line] = printed(predict, *flags, "--question=When?", "--candidates=1987,Cy")
    assert (line["answer"], line["start"], line["end"]) == ("1987", 37, 41)
    assert line["evidence"] == "The mill opened in 1987."
    assert "1987" in page.read_text("utf-8") and "<b>came" not in page.read_text("utf-8")


def test_mistakes_are_refused(trained, tmp_path):
    with pytest.raises(UserError, match="has no answer head"):
        Reader.pretrained(tiny_encoder.write(tmp_path))
    with pytest.raises(UserError, match="either --model_dir or --encoder"):
        evaluate.Flags(data="q.csv", model_dir="run", encoder="other")
    with pytest.raises(UserError, match="--trained_blocks=3 contradicts"):
        mcmemnet.Config(target="q.csv", init_from=trained[0].folder, trained_blocks=3)
    with pytest.raises(UserError, match="--min_precision has no effect with --model=match"):
        mcmemnet.Config(target="q.csv", model="match", min_precision=0.9)


def test_fine_tuning_keeps_the_promises_of_the_run(trained, tmp_path):
    described = manifest.read(trained[0].folder)
    promises = {"min_precision": 0.9, "always_answer": True}
    invented.changed(described, flags=described.flags | promises).write(tmp_path)
    assert promises.items() <= mcmemnet.Config(target="q.csv", init_from=tmp_path).flags.items()


def test_the_default_encoder_depends_on_the_model_unless_one_is_named():
    usual = mcmemnet.Config(target="q.csv", model="reread").flags["encoder"]
    span = mcmemnet.Config(target="q.csv", model="span")
    assert span.flags["encoder"] == "deepset/tinyroberta-squad2" != usual
    assert invented.changed(invented.changed(span, encoder=usual), seed=1).flags["encoder"] == usual


@pytest.mark.slow
def test_the_default_reader_answers_ordinary_questions_without_training(model_hub):
    reader = Reader.pretrained()
    story = (
        "Ivo Kask bought the mill from Acme in 1987. It grinds rye, because wheat won't grow there."
    )
    book = "Nobody came by that long road. " * 5000
    for passage, question, answer in [
        (story, "When was the mill bought?", "1987"),
        (story, "what does it grind", "rye"),
        (story, "Kask bought the mill from ___.", "Acme"),
        (story, "Who is the mayor of Tartu?", ""),
        (f"{book}{story} {book}", "Who bought the mill?", "Ivo Kask"),
    ]:
        got = reader.answer(passage, question)
        assert (got.answer, got.status) == (answer, "ok" if answer else "no_answer")


def test_bfloat16_is_used_only_where_it_is_faster_and_is_not_stored(trained, monkeypatch):
    def confidence(faster):
        monkeypatch.setattr(precision, "speeds_up_answers", lambda: faster)
        run = Trained.load(trained[0].folder, bfloat16=True)
        return next(GraphReader(run, trace=False).answer_all(TEST[:1])).confidence

    monkeypatch.setattr(precision, "has_bfloat16", lambda: True)
    assert 0 < abs(confidence(True) - confidence(False)) < 0.1
    assert "bfloat16" not in trained[1].model.get_config()
