"""Which files are one submission? A learning platform says so in the names that it gives them."""

import codecs
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from act_numpy.course.marking.roster import MAX_STUDENTS
from act_numpy.files.folders import PathLike, as_path, is_clutter
from act_numpy.files.reading import read_text
from act_numpy.files.zips import is_zip, unzip
from act_numpy.guards.limits import InputError

MAX_UNZIPPED = 2_000_000_000
LAYOUTS = {  # the name of an entry, and the headings of a roster that may hold the id in it
    "Moodle": (
        r"(?:Participant|(?P<name>.+))_(?P<id>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?",
        ("identifier",),  # the number is for this assignment alone, and is no user id
    ),
    "Blackboard": (
        r".+?_(?P<id>.+)_attempt_(?P<attempt>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)",
        ("username", "id"),
    ),
    "Canvas": (
        r"(?P<name>\S*?)(?P<late>_LATE|_late)?_(?P<id>\d+)_"
        r"(?:(?P<upload>\d+)_|(?=(?:text|link)\.html$))(?P<file>.+)",
        ("id", "userid"),
    ),
}
RECEIPT = re.compile(r"Name: *(?P<name>.*) \((?P<id>[^()]+)\)")  # Blackboard's first line


@dataclass(eq=False)
class Submission:
    name: str  # the platform's for the sender, or that of a plain file or folder
    files: dict[str, Path]  # and folders, by the names that the sender gave them
    platform: str = ""
    id: str = ""
    reply: str = ""  # the name under which the platform takes back feedback
    replaced: list[Path] = field(default_factory=list)  # by a later upload or attempt
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)


@dataclass
class Download:
    place: Path
    scratch: str
    zips: dict[Path, Path] = field(default_factory=dict)  # by the folder that each became
    skipped: list[Path] = field(default_factory=list)  # the teacher's own files

    def __post_init__(self) -> None:
        self.root = self.opened(self.place)

    def opened(self, path: Path) -> Path:
        if not is_zip(path):
            return path
        folder = unzip(path, self.scratch, MAX_UNZIPPED)
        self.zips[folder] = path
        match entries_of(folder):  # a zip may hold the folder itself, or only what is in it
            case [only] if only.is_dir() and not (sent(only) or is_one_students(only)):
                return only
        return folder

    def shown(self, path: Path) -> str:
        """As the teacher would find it, inside any zip."""
        for folder in path.parents:
            if folder in self.zips:
                return str(self.shown(self.zips[folder]) / path.relative_to(folder))
        return str(path)

    def entries(self, teachers: Sequence[Path]) -> Iterator[Path]:
        """Those of the root, and of any download that lies in it."""
        for entry in entries_of(self.root):
            if entry.resolve() in teachers or is_marking_report(entry):
                self.skipped.append(entry)
                continue
            inside = []
            with suppress(InputError, OSError):  # one student's fault, which their row will tell
                inside = [] if sent(entry) else entries_of(self.opened(entry))
            if is_a_download(inside):
                yield from inside
            else:
                yield entry

    def submissions(self, teachers: Sequence[Path]) -> list[Submission]:
        """teachers: files of the teacher that may lie among them"""
        parts = {entry: sent(entry) for entry in self.entries(teachers)}
        names = {entry.name: part for entry, part in parts.items()}
        uploads = Counter(part["upload"] for part in names.values() if part["upload"])
        senders: dict[object, dict[Path, Part]] = defaultdict(dict)
        for entry, part in parts.items():
            if uploads[part["upload"]] > 1:  # as in lab_1_2_ada.py: Canvas never repeats a number
                part.clear()
            sender = part["platform"], part["name"], part["id"]
            senders[sender if part["platform"] else entry][entry] = part
        if len(senders) > 2 * MAX_STUDENTS:
            raise InputError(f"{self.place} holds over {2 * MAX_STUDENTS:,} submissions: split it")
        return [submission(files) for files in senders.values()]


@contextmanager
def opened_download(place: PathLike) -> Iterator[Download]:
    """What is unzipped lasts as long as the block."""
    if not ((path := as_path(place)).is_dir() or is_zip(path)):
        raise InputError(f"{path} is no folder or zip: give the one that holds the class's work")
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        yield Download(path, scratch)


def is_one_students(folder: Path) -> bool:
    return any(path.stem in ("my_act", "answers") for path in folder.iterdir())


def is_marking_report(path: Path) -> bool:
    """What an earlier marking wrote: feedback, or a table of scores."""
    if not sent(path) and (path.name.endswith(".feedback.txt") or path.name == "feedback.zip"):
        return True
    with suppress(OSError), path.open("rb") as file:
        return file.read(20).lstrip(codecs.BOM_UTF8).startswith((b"name,score,", b"name;score;"))
    return False


def is_a_download(entries: list[Path]) -> bool:
    """Most of them are named by a platform."""
    parts = [part for part in map(sent, entries) if part]
    # A student's own files may look like Canvas's, but hardly like two people's.
    canvas_senders = {part["name"] for part in parts if part["platform"] == "Canvas"}
    return 2 * len(parts) > len(entries) and len(canvas_senders) != 1


def entries_of(folder: Path) -> list[Path]:
    return [entry for entry in sorted(folder.iterdir()) if not is_clutter(entry)]


class Part(dict[str, str]):
    """What the name of an entry says. What it does not say is ""."""

    def __missing__(self, key: str) -> str:
        return ""


def sent(entry: Path) -> Part:
    for platform, (pattern, _) in LAYOUTS.items():
        if (found := re.fullmatch(pattern, entry.name)) and (
            platform == "Moodle" or entry.is_file()
        ):
            return Part(found.groupdict(""), platform=platform)
    return Part()


def submission(parts: dict[Path, Part]) -> Submission:
    when = {entry: (part["attempt"], int(part["upload"] or 0)) for entry, part in parts.items()}
    entries = sorted(parts, key=when.__getitem__)
    newest = entries[-1]
    last = parts[newest]
    if not last:
        return Submission(newest.name if newest.is_dir() else newest.stem, {newest.name: newest})
    work = Submission(last["name"] or last["id"], {}, last["platform"], last["id"])
    work.reply = reply_name(work, [entry for entry in entries if parts[entry]["upload"]])
    if last["late"]:
        work.notes.append("late")
    if (attempts := len({part["attempt"] for part in parts.values()})) > 1:
        work.notes.append(f"the last of {attempts} attempts counts")
    for entry in (entry for entry in entries if parts[entry]["attempt"] == last["attempt"]):
        name = parts[entry]["file"] or entry.name
        if last["attempt"] and not parts[entry]["file"]:
            with suppress(InputError):
                if receipt := RECEIPT.match(read_text(entry, 10**6)):
                    work.name = receipt["name"]
                    work.id = receipt["id"]
        if parts[entry]["upload"]:  # Canvas adds -1 to a name that was sent before
            if entry.suffix not in (".py", ".ipynb"):
                work.files[name] = entry  # data-1.csv may always have been called so
            name = re.sub(r"-\d{1,2}(?=\.\w+$)", "", name)
        other = work.files.get(name, entry)
        if when[other] < when[entry]:
            work.notes.append(f"{entry.name} takes the place of {other.name}")
        elif other != entry and contents(other) != contents(entry):
            work.doubts.append(f"two downloads differ in {name}, and neither says which is later")
        work.files[name] = entry
    work.replaced = [entry for entry in entries if entry not in work.files.values()]
    return work


def reply_name(work: Submission, uploads: list[Path]) -> str:
    if work.platform == "Moodle":
        return f"{work.name.replace('_', ' ')}_{work.id}_assignsubmission_file_feedback.txt"
    # Canvas hands it back under the name of one of the latest files, so choose one that fits.
    texts = [path for path in uploads if path.suffix.lower() in (".txt", ".py")]
    holders = [path for path in uploads if path.suffix.lower() in (".ipynb", ".zip")]
    return (texts or holders or uploads)[-1].name if uploads else ""


def contents(entry: Path) -> dict[Path, bytes]:
    paths = [entry, *entry.rglob("*")]
    return {path.relative_to(entry): path.read_bytes() for path in paths if path.is_file()}
