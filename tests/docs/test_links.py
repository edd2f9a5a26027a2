"""All that the manual points to is there."""

import re
from urllib.parse import unquote, urlsplit

import pytest

from tests.deploy.machine import ROOT, source_files
from tests.docs.pages import PAGES, anchors, links


@pytest.mark.parametrize("page", PAGES)
def test_every_relative_link_and_image_resolves(page):
    shipped = {ROOT / path for file in source_files() for path in (file, *file.parents)}

    def resolves(link):
        parts = urlsplit(link)
        target = ((ROOT / page).parent / unquote(parts.path)) if parts.path else ROOT / page
        if parts.scheme or target.resolve() not in shipped:
            return bool(parts.scheme)
        return not parts.fragment or unquote(parts.fragment) in anchors(target)

    assert [link for link in links(page) if not resolves(link)] == []


def test_the_readme_links_to_every_page():
    assert set(PAGES[1:]) - {urlsplit(link).path for link in links("README.md")} == set()


def test_every_make_target_that_is_named_exists():
    manual = "".join((ROOT / page).read_text() for page in PAGES)
    targets = re.findall(r"^(\w+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
    assert set(re.findall(r"`make ([a-z]+)\b", manual)) == set(targets)
