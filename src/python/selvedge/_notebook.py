"""A report inside a notebook."""

import html


def framed(report: str) -> str:
    """The frame keeps the report's script and style apart from the notebook's."""
    style = "width: 100%; height: 50em; border: 0"
    return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{html.escape(report)}"></iframe>'
