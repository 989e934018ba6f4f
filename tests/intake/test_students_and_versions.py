import os
import zipfile
from pathlib import Path

import pytest

from fairfold_grader.intake import student_names
from tests.intake.downloads import MONDAY, TUESDAY, blank, moodle, unpack, work, zipped

A, B, C = work("a"), work("b"), work("c")
SECOND = "02_holdout.ipynb"


def holdout(mark):
    return work(mark, "02_holdout")


def test_a_student_is_followed_although_moodles_id_changes(teacher):
    teacher.take_zip({moodle("Student A", 1): A, moodle("Student B", 2): B})
    teacher.take_zip(
        {moodle("Student B", 7, SECOND): holdout("b"), moodle("Student A", 8, SECOND): holdout("a")}
    )
    assert (
        teacher.answers() == teacher.answers("02_holdout") == {"Student_A": "a", "Student_B": "b"}
    )
    assert student_names(teacher.course) == {"Student_A": "Student A", "Student_B": "Student B"}
    assert teacher.notes("Student_A", "02_holdout") == ""


def test_canvas_follows_the_id_through_a_change_of_name_and_keeps_namesakes_apart(teacher):
    teacher.take_zip({"twin_1_10_hw.ipynb": A, "twin_2_11_hw.ipynb": B})
    teacher.take_zip({"renamed_2_20_hw.ipynb": holdout("b"), "twin_1_21_hw.ipynb": holdout("a")})
    assert teacher.answers() == teacher.answers("02_holdout") == {"twin_1": "a", "twin_2": "b"}


def test_moodle_namesakes_are_never_guessed_and_a_moved_folder_settles_it(teacher):
    teacher.take_zip({moodle("Twin", 1): A, moodle("Twin", 2): B})
    assert (teacher.answers(), teacher.notes("Twin_1")) == ({"Twin_1": "a", "Twin_2": "b"}, "")
    second = {moodle("Twin", 8, SECOND): holdout("b")}
    teacher.take_zip(second)
    assert "the same person as Twin_1 or Twin_2" in teacher.notes("Twin_8", "02_holdout")

    teacher.folder("Twin_8", "02_holdout").rename(teacher.folder("Twin_2", "02_holdout"))
    teacher.take_zip(second)
    assert teacher.answers("02_holdout") == {"Twin_2": "b"}
    assert teacher.notes("Twin_2", "02_holdout") == ""


def test_a_namesake_from_another_section_does_not_replace_the_first(teacher):
    teacher.take_zip({moodle("Twin", 1): A})
    teacher.take_zip({moodle("Twin", 2): B}, name="other section.zip")
    assert teacher.answers() == {"Twin": "a", "Twin_2": "b"}


@pytest.mark.parametrize("name", ["Participant", "Teilnehmer"])
def test_blind_marking_keeps_everyone_apart_without_asking_who_they_are(teacher, name):
    teacher.take_zip({moodle(name, n): work(n) for n in (1, 2, 3)})
    teacher.take_zip({moodle(name, n, SECOND): holdout(n) for n in (4, 5, 6)})
    assert teacher.answers("02_holdout") == {f"{name}_{n}": str(n) for n in (4, 5, 6)}
    assert teacher.notes(f"{name}_4", "02_holdout") == ""


def test_names_that_a_disk_would_take_for_one_are_kept_apart_every_time(teacher):
    files = {f"{name}/hw.ipynb": work(name) for name in ("ann", "Ann", "a*", "a?")}
    teacher.take_zip(files)
    first = teacher.answers()
    teacher.take_zip(dict(reversed(files.items())))
    assert teacher.answers() == first
    assert len({student.casefold() for student in first}) == 4


@pytest.mark.parametrize(
    ("files", "chosen", "reason"),
    [
        ({zipfile.ZipInfo("s/a.ipynb", TUESDAY): A, "s/b.ipynb": B}, "a", "saved last"),
        ({"s/hw (2).ipynb": A, "s/hw (10).ipynb": B, "s/hw.ipynb": C}, "b", "latest is not known"),
        ({"s/01_metrics.ipynb": blank("01_metrics"), "s/00.ipynb": A}, "a", "holds any work"),
        ({"s/01_metrics (1).ipynb": B[:99], "s/01_metrics.ipynb": A}, "a", "can be read"),
        ({"s_1_100_hw.ipynb": A, "s_1_99_hw-1.ipynb": B}, "a", "uploaded last"),
    ],
)
def test_of_two_versions_the_choice_is_noted_and_both_are_kept(teacher, files, chosen, reason):
    if not any(str(name).startswith("s_1") for name in files):
        files = {moodle("S", 1, "all.zip"): zipped(files)}
    teacher.take_zip(files)
    ((student, answer),) = teacher.answers().items()
    assert answer == chosen
    assert reason in teacher.notes(student)
    assert len(list(teacher.course.root.glob("originals/**/*.ipynb"))) >= 2


def test_the_same_zip_twice_changes_nothing_and_spares_a_mend_by_hand(teacher):
    files = {moodle("A", 1): A[:50], moodle("B", 2, "x.pdf"): b"%PDF", "stray.txt": b"?"}
    teacher.take_zip(files)
    (teacher.folder("A") / "01_metrics.ipynb").write_bytes(A)
    before = teacher.files()
    teacher.take_zip(files)
    assert teacher.files() == before


@pytest.mark.parametrize(
    ("old", "new", "time"),
    [
        (moodle("S", 1), moodle("S", 1), TUESDAY),
        (moodle("S", 1), moodle("S", 1), MONDAY),
        ("s_1_10_hw.ipynb", "s_1_20_hw-1.ipynb", MONDAY),
    ],
)
def test_newer_work_replaces_older_and_an_older_zip_does_not_bring_it_back(teacher, old, new, time):
    teacher.take_zip({old: A})
    teacher.take_zip({new: B}, time=time)
    teacher.take_zip({old: A})
    ((student, answer),) = teacher.answers().items()
    assert answer == "b"
    assert "older than the work already here" in teacher.notes(student)
    before = teacher.files()
    teacher.take_zip({old: A})
    assert teacher.files() == before


def test_an_older_zip_never_seen_before_does_not_replace_newer_work(teacher):
    teacher.take_zip({moodle("S", 1): B}, time=TUESDAY)
    teacher.take_zip({moodle("S", 1): A})
    assert teacher.answers() == {"S": "b"}
    assert A in teacher.files().values()


def test_a_file_edited_back_in_the_same_folder_counts(teacher):
    for day, content in enumerate([A, B, A], start=1):
        folder = unpack(teacher.desk / "class", {"ann/hw.ipynb": content})
        os.utime(folder / "ann/hw.ipynb", (0, 1.7e9 + day * 86400))
        teacher.take(folder)
    assert teacher.answers() == {"ann": "a"}


def test_canvas_lifting_the_late_flag_reaches_the_receipt(teacher):
    teacher.take_zip({"s_LATE_1_10_hw.ipynb": A})
    teacher.take_zip({"s_1_10_hw.ipynb": A}, time=TUESDAY)
    teacher.take_zip({"s_LATE_1_10_hw.ipynb": A})
    assert not teacher.receipt("s_1").late


def test_a_notebook_sent_by_mail_keeps_the_students_place_in_the_lms(teacher):
    download = {moodle("Student A", 1): b""}
    teacher.take_zip(download, time=TUESDAY)
    teacher.take_zip({"Student A/hw.ipynb": A}, name="mail.zip", time=MONDAY)
    teacher.take_zip(download, time=TUESDAY)
    assert (teacher.answers(), teacher.receipt("Student_A").lms_id) == ({"Student_A": "a"}, "1")


def test_work_put_in_place_by_hand_is_kept_when_it_is_replaced(teacher):
    unpack(teacher.folder("ann"), {"01_metrics.ipynb": A})
    teacher.take_folder({"ann/hw.ipynb": B})
    assert teacher.answers() == {"ann": "b"}
    assert A in teacher.files().values()


def test_only_nbgraders_own_timestamp_is_believed(teacher):
    stamp = b"2025-03-03 12:00:00.000000 UTC"
    own = {"01_metrics/01_metrics.ipynb": A, "01_metrics/timestamp.txt": stamp}
    teacher.take_folder({f"ann/{name}": content for name, content in own.items()})
    teacher.take_zip({moodle("B", 1, name): content for name, content in own.items()})
    assert [path.parts[-3] for path in teacher.course.submitted.rglob("timestamp.txt")] == ["ann"]
    assert (teacher.folder("ann") / "timestamp.txt").read_bytes() == stamp


@pytest.mark.parametrize("renames", range(6))
def test_a_kill_at_any_rename_leaves_old_or_new_work_and_the_next_run_finishes(
    teacher, monkeypatch, renames
):
    teacher.take_zip({moodle("A", 1): A, moodle("B", 2): A})
    newer = {moodle("A", 1): B, moodle("B", 2): B}
    rename, allowed = Path.rename, list(range(renames))

    def rename_until_killed(source, target):
        allowed.pop()
        return rename(source, target)

    with monkeypatch.context() as patch, pytest.raises(IndexError):
        patch.setattr(Path, "rename", rename_until_killed)
        teacher.take_zip(newer, time=TUESDAY)
    teacher.take()
    assert teacher.answers().keys() == {"A", "B"}
    teacher.take_zip(newer, time=TUESDAY)
    assert teacher.answers() == {"A": "b", "B": "b"}
