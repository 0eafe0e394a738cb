"""Markdown as a reader sees it, and the links in it."""

from urllib.parse import unquote, urlsplit

import mistune
from bs4 import BeautifulSoup

_to_html = mistune.create_markdown(escape=False, plugins=["math", "table"])


def rendered(markdown):
    return BeautifulSoup(f"<div>{_to_html(markdown)}</div>", "html.parser")


def relative_links(markdown):
    """The files that links and images point to, without their anchors."""
    urls = [urlsplit(tag.get("href") or tag["src"]) for tag in rendered(markdown).select("a[href], img[src]")]
    return [unquote(url.path) for url in urls if url.path and not url.scheme and not url.netloc]


def broken_links(markdown, folder):
    return [link for link in relative_links(markdown) if not (folder / link).exists()]
