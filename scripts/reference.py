"""Writes docs/lessons.md, docs/link-keys.md and the data's notices from the code's declarations.

python -m scripts.reference
"""

from pathlib import Path
from textwrap import fill

from scripts.driver import ROOT
from stepmine.data.classic import CLASSICS, NOTICES
from stepmine.data.dataset import PREPARATION, TEST_SHARE
from stepmine.data.generators import SHAPES
from stepmine.data.sources import CONTENT, READING, ROWS, SEED, SOURCE
from stepmine.lessons import keys as link_keys
from stepmine.lessons.catalogue import PAGES, lessons, page_of
from stepmine.lessons.links import STEP
from stepmine.runs.comparisons import PRESETS

GENERATED = "<!-- Written by `python -m scripts.reference`; edit the code, not this page. -->"


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(str(c).replace("|", "\\|") for c in r) + " |" for r in lines)


def keys(params):
    def default(param):
        text = "" if param.default is None else param.write(param.default)
        return f"`{text}`" if text else ""

    rows = ([f"`{key}`", default(p), p.expects, p.help] for key, p in params.items())
    return table(["Key", "Default", "Values", "Meaning"], rows)


def presets(named):
    return table(
        ["Preset", "Shows"], ([f"`{n}`", f"{p.title}. {p.claim}"] for n, p in named.items())
    )


def lesson_pages():
    yield from (
        "# Lessons",
        GENERATED,
        "Keys that all lessons share are in [link keys](link-keys.md).",
    )
    for page in dict.fromkeys(page_of().values()):
        yield f"## {PAGES[page][1]}"
        for lesson in lessons(page):
            yield from (
                f"### {lesson.text.title}",
                f"`/{page}?lesson={lesson.id}`. {lesson.text.summary}",
            )
            about = lesson.text.about
            yield (
                f"- **Assumes.** {about.assumes}\n- **Costs.** {about.costs}\n- **Use it.** "
                f"{about.use}"
            )
            yield presets(lesson.text.presets)
            if lesson.parameters():
                yield keys(lesson.parameters())
            if lesson.defaults:
                yield (
                    "Its own defaults: "
                    + ", ".join(f"`{k}={v}`" for k, v in lesson.defaults.items())
                    + "."
                )
    yield from ("## Ready-made comparisons", "Open one as `/compare?preset=ID`.", presets(PRESETS))


def key_pages():
    yield from ("# Link keys and built-in data", GENERATED)
    yield (
        "These keys work in a link and after `--set`. [Teaching](teaching.md#links) explains links."
    )
    yield from ("## The run", keys({"seed": link_keys.SEED, "step": STEP} | link_keys.VIEW))
    yield from (
        "## Data",
        keys(
            {"data": SOURCE, "rows": ROWS, "data.seed": SEED} | CONTENT["typed"] | CONTENT["drawn"]
        ),
    )
    yield from ("## Preparing", keys(PREPARATION | {"test_share": TEST_SHARE}))
    yield from ("## Reading a file", keys(READING))
    options = {
        f"data.{k}": p for shape in reversed(SHAPES.values()) for k, p in shape.parameters.items()
    }
    listed = (
        [
            f"`{n}`",
            s.title,
            ", ".join(f"`data.{k}={p.write(p.default)}`" for k, p in s.parameters.items()),
        ]
        for n, s in SHAPES.items()
    )
    yield from (
        "## Generators",
        table(["Data", "Shape", "Keys, with their defaults"], listed),
        keys(options),
    )
    sets = ([f"`{name}`", s.description, s.credit, s.licence] for name, s in CLASSICS.items())
    yield from (
        "## Classic sets, with credits",
        table(["Data", "Contents", "Credit", "Terms"], sets),
    )


def notices():
    """Each set's terms, above the licences' texts that the file already holds."""
    texts = NOTICES.read_text("utf-8")
    sets = (
        fill(f"{name}.{s.suffix}: {s.credit} {s.licence}", 78, subsequent_indent="  ")
        for name, s in CLASSICS.items()
    )
    head = "The data sets in this folder keep their own terms. The licences' texts follow."
    return "\n\n".join([head, *sets]) + "\n" + texts[texts.index("\n=====") :]


def documents():
    pages = {"lessons.md": lesson_pages(), "link-keys.md": key_pages()}
    docs = {ROOT / "docs" / name: "\n\n".join(parts) + "\n" for name, parts in pages.items()}
    return docs | {Path(NOTICES): notices()}


if __name__ == "__main__":
    for path, text in documents().items():
        path.write_text(text, "utf-8")
