"""The one view of a sentence's network: its slots from left to right, with the chosen path."""

from collections.abc import Mapping, Sequence
from typing import Any

import jinja2

NETWORK_CSS = """
.network p { margin: .4em 0; }
.network .about { color: var(--soft); font-size: .85em; }
.network .slots { display: flex; flex-wrap: wrap; gap: .9em 3px; align-items: flex-start; }
.network .slot { display: flex; flex-direction: column; gap: 2px; }
.network .arc { padding: .1em .4em; border: 1px solid var(--line); border-radius: 3px;
  white-space: nowrap; color: var(--soft);
  background: linear-gradient(var(--soft), var(--soft)) bottom left / var(--share) 2px no-repeat; }
.network .arc small { display: block; font-size: .7em; }
.network .chosen { color: var(--ink); border-color: var(--accent); font-weight: 600;
  background-color: var(--accent-wash); }
"""

_TEMPLATES = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
_NETWORK = _TEMPLATES.from_string("""
<div class="network">
<p dir="auto">{{ output }}</p>
<p class="about" dir="ltr">Line {{ line }}, in the word order of {{ skeleton | join(", ") }}.
A column holds rival words with their share of the votes; ε is no word. The chosen path is marked.
</p>
<div class="slots">
{% for slot in slots %}
<div class="slot">
  {% for arc in slot %}
  {% set percent = (100 * arc.share) | round | int %}
  <span class="arc{{ ' chosen' if arc.chosen }}" style="--share: {{ percent }}%"
    title="{{ arc.systems | join(', ') }}">{{ arc.word or "ε" }}<small>{{ percent }}%</small></span>
  {% endfor %}
</div>
{% endfor %}
</div>
</div>
""")
_PAGE = _TEMPLATES.from_string("""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="segkit">
<meta name="viewport" content="width=device-width">
<title>Confusion networks</title>
<style>
body { font-family: system-ui, sans-serif; margin: 2em; color: var(--ink);
  --ink: #1c1f24; --soft: #5d6570; --line: #d5d9df; --accent: #1f66c1; --accent-wash: #e4eefb; }
section { margin-bottom: 2.5em; }
{{ css | safe }}
</style>
{% for network in networks %}
<section dir="auto">{{ network | safe }}</section>
{% endfor %}
</html>
""")


def render_network(view: Mapping[str, Any]) -> str:
    """An HTML fragment, for a page that has `NETWORK_CSS` and defines its colours."""
    return _NETWORK.render(view)


def render_page(views: Sequence[Mapping[str, Any]]) -> str:
    return _PAGE.render(css=NETWORK_CSS, networks=map(render_network, views))
