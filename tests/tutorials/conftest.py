import re

import pytest


@pytest.fixture
def broken_links():
    def find(markdown, folder):
        prose = re.sub(r"^```.*?^```$|`[^`\n]*`", "", markdown, flags=re.S | re.M)
        targets = re.findall(r"\]\((?!\w+:)([^)#]+)[^)]*\)", prose)
        return [target for target in targets if not (folder / target).exists()]

    return find


@pytest.fixture
def write_chapter(tmp_path):
    def write(text):
        path = tmp_path / "01-example.md"
        path.write_text(text, encoding="utf-8")
        return path

    return write
