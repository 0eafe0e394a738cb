"""JupyterLab's "Save and Export as HTML" offers to sanitize the page, and ticks the box.

nbconvert's sanitizer allows no paragraph or heading, and prints their tags as text. This one takes its place.
"""

import nh3

_ATTRIBUTES = nh3.ALLOWED_ATTRIBUTES | {"*": {"class", "id", "style"}}
# What lays out a proof, a verdict or a table. None of these can load a file or leave its place on the page.
_STYLES = {"color", "border-left", "padding", "padding-left", "text-align", "text-indent", "white-space"}
_STYLES |= {"display", "grid-column", "grid-template-columns", "row-gap", "align-items", "font-size"}


def clean_html(html: str | bytes) -> str:
    text = html.decode() if isinstance(html, bytes) else str(html)
    return nh3.clean(text, attributes=_ATTRIBUTES, filter_style_properties=_STYLES)
