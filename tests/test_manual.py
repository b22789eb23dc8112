import ast
import re
from functools import cache
from pathlib import Path

import pytest

from engine.cli import COMMANDS, build_parser
from engine.cli.reference import reference
from engine.text.catalogue import forms, read_catalogue
from engine.text.template import source_files, template
from installer.contents import manual_files
from tests.manual_pages import DOCS, GROUPS, MANUAL, ROOT, TRANSLATED, anchors, links, prose

README = ROOT / "README.md"
PAGES = [README, ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md")), *TRANSLATED]


def page_name(page):
    return page.relative_to(ROOT).as_posix()


def bare(label):
    return " ".join(label.replace("&", "").removesuffix("…").split())


@cache
def program_texts(folder):
    """In the language of the pages in this folder."""
    if folder == DOCS:
        texts = [
            message.id for message in template(ast.parse(one.read_text("utf-8")) for one in source_files())
        ]
    else:
        texts = [
            message.string
            for message in read_catalogue(ROOT / "resources/translations" / f"{folder.name}.po")
        ]
    return {bare(form) for text in texts for form in forms(text)}


def test_the_reference_follows_the_declarations():
    assert (DOCS / "reference.md").read_text("utf-8") == reference(), "python -m engine.cli.reference"


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_every_link_leads_to_a_file_and_its_heading(page):
    dead = [
        (file, anchor)
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert dead == []


def test_a_page_is_in_the_manual_or_else_in_the_readme():
    assert len(set(MANUAL)) == len(MANUAL)
    assert set(DOCS.glob("*.md")) - set(MANUAL) <= {file for file, _ in links(README)}


def test_the_installers_ship_the_manual_with_all_that_it_links_to_and_no_more():
    shipped = {Path(file): Path(folder) for file, folder in manual_files(ROOT)}
    pages = {*MANUAL, *TRANSLATED}
    assert set(shipped) == pages | {file for page in pages for file, _ in links(page)}
    assert shipped[DOCS / "images/sheet.jpg"] == Path("resources/manual/images")


@pytest.mark.parametrize("page", [*GROUPS["Start here"], *GROUPS["How to"], *TRANSLATED], ids=page_name)
def test_every_bold_label_is_a_text_of_the_program(page):
    bold = map(bare, re.findall(r"\*\*(.+?)\*\*", prose(page), re.DOTALL))
    labels = {bare(label) for path in bold if not path.endswith(".") for label in path.split(" > ")}
    assert labels and labels - program_texts(page.parent) == set()


def test_the_reference_lists_every_option_of_every_command(capsys):
    sections = {part.partition("\n")[0]: part for part in reversed(reference().split("\n### "))}
    for command in COMMANDS:
        with pytest.raises(SystemExit):
            build_parser([command]).parse_args([command, "--help"])
        options = set(re.findall(r"^  (--[a-z-]+)", capsys.readouterr().out, re.MULTILINE))
        assert options <= set(re.findall(r"`(--[a-z-]+)", sections[command])), command
