"""Which files are one submission, whatever they are called and however often they come."""

import pytest

from act_numpy.course.marking.downloads import opened_download
from tests.course.marking.submitting import write, zipped


@pytest.mark.parametrize(
    ("files", "names"),
    [
        (["Ada/lab_1_2_answers.py", "Bo/answers.py"], ["Ada", "Bo"]),
        (["Ada/a_1_2_x.py", "Ada/b_3_4_y.py", "Ada/answers.py", "Ada/notes.txt"], ["Ada"]),
        (["lab_1_2_ada.py", "lab_1_2_bo.py"], ["lab_1_2_ada", "lab_1_2_bo"]),
        (["batch/leeann_1_7_answers.py", "batch/kimbo_2_8_answers.py"], ["kimbo", "leeann"]),
    ],
    ids=["one sender", "no majority", "a repeated upload number", "a real download"],
)
def test_names_that_look_like_canvas(files, names, tmp_path):
    write(tmp_path, dict.fromkeys(files, "pass"))
    with opened_download(tmp_path) as download:
        assert [work.name for work in download.submissions(teachers=[])] == names


def submissions(place):
    with opened_download(place) as download:
        return download.submissions(teachers=[])


@pytest.mark.parametrize("late", ["", "_LATE"])
def test_canvas_keeps_underscores_in_a_name(tmp_path, late):
    write(tmp_path, {f"bo_liuniedu{late}_102_9002_lab_1_2_my_act.py": "pass"})
    (work,) = submissions(tmp_path)
    assert (work.name, work.id, *work.files) == ("bo_liuniedu", "102", "lab_1_2_my_act.py")
    assert work.notes == (["late"] if late else [])


@pytest.mark.parametrize(
    "name",
    [
        "Ada Quill_4_assignsubmission_file/my_act.py",
        "Ada Quill_4_assignsubmission_file_my_act.py",
        "quillada_4_text.html",
        "Lab_ada_attempt_2025-03-04-10-20-30_my_act.py",
    ],
)
@pytest.mark.parametrize(("second", "doubts"), [("old", 0), ("new", 1)])
def test_two_downloads_that_differ_and_have_no_order_are_doubtful(tmp_path, name, second, doubts):
    others = {name.replace("ada", "bo").replace("Ada", "Bo").replace("4", "5"): "the same"}
    write(tmp_path, {"Lab.zip": zipped({name: "old"} | others)})
    write(tmp_path, {"Lab (1).zip": zipped({name: second} | others)})
    assert sorted(len(work.doubts) for work in submissions(tmp_path)) == [0, doubts]


@pytest.mark.parametrize("zips", [("a.zip", "b.zip"), ("b.zip", "a.zip")])
def test_canvas_numbers_say_which_is_later(tmp_path, zips):
    for download, name in zip(zips, ["999_my_act.py", "1000_my_act-1.py"], strict=True):
        write(tmp_path, {download: zipped({f"quillada_4_{name}": name, "bo_5_text.html": ""})})
    (ada,) = (work for work in submissions(tmp_path) if work.id == "4")
    assert ada.files["my_act.py"].name.endswith("-1.py") and not ada.doubts


def test_a_zips_only_folder_is_one_student_if_it_holds_the_work(tmp_path):
    write(tmp_path, {"late.zip": zipped({"Ada/my_act.py": "", "Ada/helper.py": ""})})
    assert [work.name for work in submissions(tmp_path / "late.zip")] == ["Ada"]
