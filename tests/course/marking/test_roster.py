"""Reading a class list."""

import pytest

from act_numpy import InputError
from act_numpy.course.marking.roster import read_roster


def names(path):
    return [student.name for student in read_roster(path)]


@pytest.mark.parametrize(
    "text",
    [
        "Ann Lee\nZoë Ng",
        "\ufeffName\r\n Ann  Lee \r\n\r\nZoe\u0308 Ng\r\n",
        "Ann Lee,17,ann@example.org\nZoë Ng,18,zoe@example.org",
        "Spring class\n\nID;Last name;First Name\n1;Lee;Ann\n;;\n2;Ng;Zoë",
        'Student,ID,Section\n"    Points Possible",,\nAnn Lee,1,A\nZoë Ng,2,A\n"Student, Test",3,A',
        "Students,,\nID,Name,Email\n1,Ann Lee,a@example.org\n2,Zoë Ng,z@example.org",
        "Student,ID,X\n,,Manual Posting (scores hidden from instructors)\nAnn Lee,1,\nZoë Ng,2,",
        "sep=,\nUsername,Full name\nal,Ann Lee\nzn,Zoë Ng",
        "Name,Surname\nAnn,Lee\nZoë,Ng",
        "```csv\nName,ID\nAnn Lee,1\nZoë Ng,2\n```",
        "Student,Name\n1001,Ann Lee\n1002,Zoë Ng",
        '"identifier","github_username","name"\n"Ann Lee","al","Ann Lee"\n"Zoë Ng","zn",""',
        "First name\tSurname\nAnn\tLee\nZoë\tNg",
    ],
)
def test_rosters_as_they_are_saved(tmp_path, text):
    (tmp_path / "r").write_bytes(text.encode())
    assert names(tmp_path / "r") == ["Ann Lee", "Zoë Ng"]


def test_a_comma_in_a_name_and_a_name_twice(tmp_path):
    (tmp_path / "r").write_text('Lee, Ann\n"Lee, Ann"')
    assert names(tmp_path / "r") == ["Lee, Ann", "Lee, Ann (2)"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"Name\n", "holds 0"),
        (b"Zo\xeb", "save it as .* UTF-8"),
        (b"PK\x03\x04", "not plain text"),
        (b"who,what,where", "Add a header"),
        (b"ID,Email\n1,a@example.org", "Add a header"),
        (b"Learner,Student number\nAnn Lee,101", "line 1: .*Add a header"),
        (b"Name,ID\nLee, Ann,101\nNg, Zoe,102", "line 2: more entries"),
        (b'Name,ID\nAnn Lee,101\n"Zoe Ng,102\nCy,103', "line 3: is a quote unclosed"),
        (b"Name,Section\nAnn Lee,A\n,B", "line 3: there is no name"),
        (b"\n".join(b"Student %d" % n for n in range(2001)), "holds 2,001"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_roster_that_cannot_be_read(tmp_path, content, cause):
    (tmp_path / "r").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_roster(tmp_path / "r")


@pytest.mark.parametrize(
    ("text", "heading", "value"),
    [
        ('Student,ID,SIS User ID\n"Lee, Ann",101,s7', "id", "101"),
        ("Identifier,Full name\nParticipant 55,Ann Lee", "identifier", "55"),
        ("Last Name,First Name,Username\nLee,Ann,alee", "username", "alee"),
    ],
)
def test_the_ids_of_the_platforms_are_read(tmp_path, text, heading, value):
    (tmp_path / "r").write_text(text)
    assert read_roster(tmp_path / "r")[0].ids[heading] == value
