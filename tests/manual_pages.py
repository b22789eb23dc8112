"""The pages of the manual, and what they link to."""

import re
from pathlib import Path

from gui.shell.manual import anchor_of, contents

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
GROUPS = {title: [DOCS / f"{name}.md" for name in names] for title, names in contents().items()}
MANUAL = [DOCS / "index.md", *(page for pages in GROUPS.values() for page in pages)]
TRANSLATED = sorted(DOCS.glob("*/*.md"))


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def anchors(page):
    return {anchor_of(heading) for heading in re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)}


def links(page):
    """Each local link's file and anchor."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page))
    return [((page.parent / file).resolve() if file else page, anchor) for file, anchor in found]
