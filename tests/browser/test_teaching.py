import shutil

import pytest
from playwright.sync_api import expect

from tests.server.fakes import TRAIN, teacher, until

pytestmark = pytest.mark.slow

DOCUMENTS = {"mill.txt": "The mill opened in 1987."}
TEACH = "/?view=teach"


def test_teach_compare_switch_and_go_back(serve, tmp_path):
    (hold := tmp_path / "hold").touch()
    tab = serve(DOCUMENTS, at=TEACH, train=[*TRAIN, f"--hold={hold}"])
    expect(tab.main).to_contain_text("Teaching needs at least 8 labels")
    expect(tab.button("Teach the reader")).to_be_disabled()
    tab.add_labels(150)
    tab.button("Teach the reader").click()
    expect(tab.get_by_role("progressbar")).to_have_attribute("value", "0.4")

    tab.visit("Ask")
    tab.ask("When did the mill open?")
    expect(tab.locator("h2.answer")).to_have_text("1987")
    expect(tab.locator("#teaching")).to_be_visible()
    hold.unlink()
    until(lambda: not tab.api.service.teacher.running)
    tab.look_again()
    tab.get_by_role("link", name="See how it went").click()
    expect(tab.locator("h2.answer")).to_have_text("The new reader is better")
    expect(tab.locator(".figure")).to_have_text(["66.7", "100.0", "+33.3"])
    expect(tab.locator(".figures")).to_contain_text("95% interval")
    expect(tab.locator(".plot circle")).to_have_count(2)
    tab.get_by_text("answers changed").click()
    expect(tab.locator(".pairs dd").nth(1)).to_have_text("in 1999")

    tab.button("Switch to the new reader").click()
    expect(tab.locator("footer")).to_contain_text("Reader: run-1")
    tab.go_back()
    expect(tab.locator("h2.answer")).to_have_text("in 1987")
    tab.go_forward()
    tab.button("Go back to the one before").click()
    expect(tab.locator("footer")).to_contain_text("Reader: pretrained")
    tab.go_back()
    expect(tab.locator("h2.answer")).to_have_text("1987")


def test_teaching_can_be_stopped_and_few_labels_prove_nothing(serve, tmp_path):
    (hold := tmp_path / "hold").touch()
    tab = serve(at=TEACH, train=[*TRAIN, f"--hold={hold}"])
    tab.add_labels(20)
    tab.button("Teach the reader").click()
    tab.button("Stop").click()
    expect(tab.main).to_contain_text("Teaching was stopped")
    hold.unlink()
    tab.button("Teach the reader").click()
    expect(tab.locator("h2.answer")).to_have_text("Too few labels to tell")
    tab.button("Use run-1").click()
    expect(tab.main).to_contain_text("The new reader is in use")
    shutil.rmtree(tmp_path / "runs" / "run-1")
    expect(tab.main).to_contain_text("Its folder is gone")
    tab.button("Use base").click()
    expect(tab.locator("footer")).to_contain_text("Reader: pretrained")


def test_an_interrupted_teaching_is_mentioned_after_a_restart_and_a_failure_says_why(
    serve, tmp_path
):
    (hold := tmp_path / "hold").touch()
    before = teacher(tmp_path, train=[*TRAIN, f"--hold={hold}"])
    for number in range(20):
        before.labels.add(f"Mill {number}.", "When?", None)
    before.start()
    before.close()
    tab = serve(train=[*TRAIN, "--fail=The disk is <b>full</b>."])
    tab.get_by_role("link", name="Teach again").click()
    expect(tab.main).to_contain_text("The server ended while it was teaching on 20 labels")
    tab.button("Dismiss").click()
    expect(tab.main).not_to_contain_text("The server ended")
    tab.button("Teach the reader").click()
    expect(tab.main).to_contain_text("Teaching failed. The disk is <b>full</b>.")
    expect(tab.button("Teach the reader")).to_be_enabled()
