from playwright.sync_api import expect

from fairfold_grader.student.folder import copy_course
from tests.browser import open_notebook, run_all, started_course
from tests.command import write_answers


def answer(page, name, text):
    """Type into an exercise's cell, run it and its check, and return the verdict."""
    editor = page.locator(".jp-CodeCell .cm-content", has_text=f"{name} = ").first
    editor.click()
    page.keyboard.press("ControlOrMeta+A")
    page.keyboard.insert_text(f"{name} = {text}")
    page.keyboard.press("Shift+Enter")
    check = page.locator(".jp-CodeCell", has_text=f'lesson.check("{name}"')
    expect(check).to_contain_class("jp-mod-active")
    page.keyboard.press("Shift+Enter")
    return check.locator(".fairfold-verdict")


def test_a_student_works_the_first_lesson(chromium, tmp_path):
    copy_course(tmp_path)
    write_answers(tmp_path / "01_metrics.ipynb", mae_by_hand="mae_by_hand = 21 / 4")
    with started_course(tmp_path) as server:
        page = open_notebook(chromium, server)
        expect(page.locator("h1").first).to_contain_text("Which mistakes matter?")
        run_all(page)
        assert not page.get_by_role("menuitem", name="Nbgrader").count()
        assert not page.get_by_text("Jupyter news").count()
        expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
        expect(page.locator(".fairfold-verdict").first).to_contain_text("Right.")

        lab = page.locator(".fairfold-lab").first
        readouts, picture = lab.locator(".fairfold-readouts"), lab.locator("img")
        expect(readouts).to_contain_text("7.73 min")
        before = picture.screenshot()
        lab.locator(".noUi-handle").press("End")
        expect(readouts).to_contain_text("15.12 min")
        assert picture.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0
        assert picture.screenshot() != before
        assert "V-shaped" in picture.get_attribute("title")

        verdict = answer(page, "rmse_by_hand", "59.75")
        expect(verdict).to_contain_text("Not yet.")
        expect(verdict).to_contain_text("That is in minutes squared.")
        first, second = (verdict.get_by_text(text) for text in ("square root", "order matters"))
        expect(first).to_be_hidden()
        verdict.get_by_text("Hint 1 of 2").click()
        expect(first).to_be_visible()
        expect(second).to_be_hidden()

        expect(answer(page, "rmse_by_hand", "7.73")).to_contain_text("Right.")
