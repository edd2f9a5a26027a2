"""The manual's pages, as GitHub reads them."""

import re
from collections import Counter

import attrs
from markdown_it import MarkdownIt

from tests.deploy.machine import ROOT

PAGES = ["README.md", *sorted(f"docs/{page.name}" for page in ROOT.glob("docs/*.md"))]


@attrs.frozen
class Block:
    place: str
    language: str
    code: str
    file: str | None
    """Named after the language, or by a paragraph before it that ends with "`NAME`:"."""


def _tokens(page):
    return MarkdownIt("commonmark").enable("table").parse((ROOT / page).read_text())


def blocks(page):
    before = ""
    for token in _tokens(page):
        if token.type == "fence":
            language, _, file = token.info.partition(" ")
            named = re.search(r"`([\w-]+\.(?:json|toml))`:$", before)
            place = f"{page}:{token.map[0] + 1}"
            yield Block(place, language, token.content, file or (named and named[1]))
        before = token.content or before


def links(page):
    """Where each link and image points."""
    for token in _tokens(page):
        for part in token.children or ():
            if target := part.attrs.get("href", part.attrs.get("src")):
                yield target


def anchors(page):
    tokens, seen = _tokens(page), Counter()
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            words = "".join(part.content for part in tokens[index + 1].children)
            anchor = re.sub(r"[^\w -]", "", words.lower()).replace(" ", "-")
            yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
            seen[anchor] += 1
