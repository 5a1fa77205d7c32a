"""The documents agree with the tree."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
README = (ROOT / "README.md").read_text()


def test_the_readme_quotes_the_c_example():
    quote = README.split("```c\n")[1].split("```")[0]
    assert "stk_scanner_next" in quote
    assert quote in (ROOT / "examples/c/example.c").read_text()


def test_the_readme_lists_every_page():
    assert [
        page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in README
    ] == []


def test_every_link_leads_to_a_file():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("bindings/*/README.md")]
    links = [
        (page, target)
        for page in pages
        for target in re.findall(r"\]\((?!https?:)([^)#\s]+)[^)]*\)", page.read_text())
    ]
    assert len(links) > len(pages)
    assert [link for link in links if not (link[0].parent / link[1]).exists()] == []
