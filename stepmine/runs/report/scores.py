"""What a report says of the result: scores with their arithmetic, and the model."""

from collections.abc import Sequence

import numpy as np

from stepmine.lessons.judging import Confusion, Residuals, Sheet, judged, parts
from stepmine.lessons.results import summaries
from stepmine.lessons.run import Run
from stepmine.runs import show
from stepmine.runs.report.tables import printed
from viz import charts
from viz.markup import Html, folded, joined, note, tag, working

MAX_TABLES, MAX_ROWS, MAX_COLUMNS = 4, 40, 13  # of a model


def side_by_side(panes: Sequence[str], runs: Sequence[Run]) -> Html:
    """Without the times, which would differ from one report of the same run to the next."""
    return printed([row[:-1] for row in show.table(panes, runs)]) if len(runs) > 1 else Html()


def of_run(run: Run) -> Html:
    data, outcome = run.lesson.data, run.outcome
    said = [
        *(tag("p.rp-warning", text) for text in run.warnings),
        *(tag("p", text) for text in run.findings),
        *(printed(rows) for rows in summaries(data, outcome) if len(rows) > 1),
    ]
    if described := judged(data, outcome):
        last = parts(data, outcome)[-1]
        first, *others = described["sheets"]
        said += [
            tag("h3", described["title"]),
            shaded(first) if isinstance(last, Confusion) else explained(first),
            residual_plot(last) if isinstance(last, Residuals) else Html(),
            *map(explained, others),
        ]
    return joined(said)


def shaded(matrix: Sheet) -> Html:
    """The right answers in bold."""
    rows = [[cell.text for cell in row] for row in matrix]
    for c in range(1, len(rows)):
        rows[c][c] = tag("b", rows[c][c])
    return printed(rows)


def explained(sheet: Sheet) -> Html:
    """With the arithmetic of its scores behind a fold."""
    sums = (
        tag("div", tag("h3", first.text), working(line for cell in cells for line in cell.lines))
        for first, *cells in sheet[1:]
    )
    rows = [[cell.text for cell in row] for row in sheet]
    return joined([printed(rows), folded("Arithmetic", *sums)])


def residual_plot(residuals: Residuals) -> Html:
    plot = residuals.plot()
    across, up = (charts.Axis(0, 1, dict(plot[ticks])) for ticks in ("xTicks", "yTicks"))
    marks = [
        charts.line(np.array([0.0, 1.0]), np.full(2, plot["zero"]), across, up, "gray", True),
        charts.dots(plot["x"], plot["y"], across, up),
    ]
    drawn = charts.plot(marks, across, up, "Predicted", "True less predicted")
    return tag("div.rp-whole", tag("h3", plot["title"]), drawn)


def model(run: Run) -> Html:
    tables = run.lesson.fitted(run.lesson.recording.steps[-1])
    shown = [[row[:MAX_COLUMNS] for row in rows[: MAX_ROWS + 1]] for rows in tables[:MAX_TABLES]]
    cut = sum(len(row) for rows in tables for row in rows) > sum(
        len(row) for rows in shown for row in rows
    )
    said = "This is only the start of the model. The Result tab's download has all of it."
    return joined([*map(printed, shown), note(said * cut)])
