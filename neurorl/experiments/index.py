"""The gallery's two indexes: one page that stands alone, and Markdown for a code host."""

from base64 import b64encode
from pathlib import Path

import pandas as pd
from jinja2 import Template

from neurorl.files import replacing

HTML = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>neurorl gallery</title>
<style>
body { font: 16px/1.5 system-ui, sans-serif; max-width: 68rem; margin: 2rem auto; padding: 0 1rem; color: #222 }
img { max-width: 100% } table { border-collapse: collapse; font-size: 14px } .fails { color: #b00; font-weight: bold }
td, th { padding: .15rem .7rem; border-bottom: 1px solid #ddd; text-align: left } section { margin-top: 3rem }
</style>
<h1>neurorl gallery</h1>
<p>{{ summary }}</p>
<ol>{% for f in figures %}<li><a href="#{{ f.name }}">{{ f.question }}</a></li>{% endfor %}</ol>
{% for f in figures %}<section id="{{ f.name }}">
<h2>{{ f.question }}</h2>
<img alt="{{ f.question }}" src="data:image/png;base64,{{ f.image }}">
{% for paragraph in f.paragraphs %}<p>{{ paragraph }}</p>{% endfor %}
<details{% if f.held < f.claims|length %} open{% endif %}>
<summary>{{ f.held }} of {{ f.claims|length }} claims hold</summary>
<table><tr><th>Claim<th>Model<th>Measured<th>Expected<th>Holds
{% for c in f.claims %}<tr{% if not c.holds %} class="fails"{% endif %}><td>{{ c.claim }}<td>{{ c.model }}
<td>{{ "%.6g"|format(c.measured) }}<td>{{ c.expected }}<td>{{ "yes" if c.holds else "no" }}
{% endfor %}</table></details></section>
{% endfor %}</html>
"""
MARKDOWN = """# Gallery

{{ summary }}

| Figure | Question |
|---|---|
{% for f in figures %}| [{{ f.name }}](#{{ f.name }}) | {{ f.question }} |
{% endfor %}{% for f in figures %}
## {{ f.name }}

**{{ f.question }}**

![{{ f.question }}]({{ f.name }}.png)
{% for paragraph in f.paragraphs %}
{{ paragraph }}
{% endfor %}
<details><summary>{{ f.held }} of {{ f.claims|length }} claims hold</summary>

| Claim | Model | Measured | Expected | Holds |
|---|---|---|---|---|
{% for c in f.claims %}| {{ c.claim }} | {{ c.model }} | {{ "%.6g"|format(c.measured) }} | {{ c.expected }} | \
{{ "yes" if c.holds else "**no**" }} |
{% endfor %}
</details>
{% endfor %}"""


def write_indexes(folder: Path, claims: pd.DataFrame, descriptions: dict[str, str]) -> None:
    figures = []
    for name, description in descriptions.items():
        question, *paragraphs = (" ".join(part.split()) for part in description.split("\n\n"))
        own = claims[claims["figure"] == name]
        image = b64encode((folder / f"{name}.png").read_bytes()).decode()
        figures.append(
            {"name": name, "question": question, "paragraphs": paragraphs, "image": image}
            | {"claims": list(own.itertuples()), "held": own["holds"].sum()}
        )
    summary = (
        f"Every figure is drawn from simulation by the command neurorl figures. {claims['holds'].sum()} of "
        f"{len(claims)} claims hold. Bands and bars are 95% intervals over agents."
    )
    for file, template in (("index.html", Template(HTML, autoescape=True)), ("index.md", Template(MARKDOWN))):
        with replacing(folder / file) as draft:
            draft.write_text(template.render(figures=figures, summary=summary), encoding="utf-8")
