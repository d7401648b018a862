"""A report as rich text. Users' words go in as `Text`, never as markup."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import Final

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from reviewstream.schemas import answers as a
from reviewstream.schemas.analysis import Aspect, Polarity, Span
from reviewstream.schemas.events import Classified
from reviewstream.streams.report.sources import Report
from reviewstream.streams.safe_text import for_terminal

_COLOURS: Final = {"negative": "red", "neutral": "yellow", "positive": "green"}
_HALF_BAR: Final = 8
_QUOTES: Final = 2


def render(report: Report) -> RenderableType:
    summary, aspects = report.summary, report.aspects
    parts: list[RenderableType] = [headline(summary), *map(alert_text, report.alerts)]
    if report.entities and report.entities.total > 1:
        rows = [(row.entity, row) for row in report.entities.entities]
        parts.append(count_table("Entity", rows, report.entities.total))
    if aspects.aspects:
        parts.append(aspect_table(aspects))
    if aspects.other.total:
        parts.append(Text(f"{aspects.other.total:,} more mentions are of rare terms.", "dim"))
    sections = {"Pros": summary.pros, "Cons": summary.cons, "Changed most": summary.changes}
    named = bool(report.entities and report.entities.total > 1)
    parts += [Group(*_section(title, found, named)) for title, found in sections.items() if found]
    return Group(parts[0], *(Group("", part) for part in parts[1:]))


def headline(overview: a.Overview) -> Text:
    text = Text.assemble((for_terminal(overview.entity or "All entities"), "bold"), _when(overview))
    overall = overview.overall
    if overall.net is None:
        timed = overview.start is not None
        text.append(f"\nNo classified reviews{' were written in this period' * timed}.")
    else:
        text.append(
            f"\n{overall.total:,} reviews: {overall.positive:,} positive, {overall.neutral:,} "
            f"neutral, {overall.negative:,} negative\nNet sentiment {_points(overall.net)} "
            f"(95%: {_points(overall.net_low)} to {_points(overall.net_high)})"
        )
    if overall.change is not None:
        text.append(f", {_points(overall.change)} on the period before")
    if overview.skipped:
        text.append(f"\n{overview.skipped:,} more were empty or not in English.", "dim")
    if overview.models:
        text.append(f"\nClassified by {for_terminal(', '.join(overview.models))}", "dim")
    return text


def aspect_table(answer: a.AspectsAnswer) -> Table:
    return count_table("Aspect", [(row.aspect, row) for row in answer.aspects], answer.total)


def count_table(title: str, rows: Sequence[tuple[str, a.Trend]], total: int) -> Table:
    def numbers(header: str) -> Column:
        return Column(header, justify="right", no_wrap=True)

    table = Table(
        Column(title, max_width=28, overflow="fold"),
        numbers("Neg"),
        Column("", no_wrap=True),
        *map(numbers, ["Pos", "Neutral", "Net", "Change"]),
        box=None,
        pad_edge=False,
        caption=f"and {total - len(rows):,} more" if total > len(rows) else None,
        caption_justify="left",
    )
    longest = max((max(row.negative, row.positive) for _, row in rows), default=0) or 1
    for name, row in rows:
        left, right = (-(-count * _HALF_BAR // longest) for count in (row.negative, row.positive))
        table.add_row(
            Text(for_terminal(name)),
            f"{row.negative:,}",
            Text.assemble((("█" * left).rjust(_HALF_BAR), "red"), "│", ("█" * right, "green")),
            *(f"{count:,}" for count in (row.positive, row.neutral)),
            *map(_points, (row.net, row.change)),
        )
    return table


def alert_text(alert: a.Alert) -> RenderableType:
    what = for_terminal(f"{alert.entity}: {alert.aspect}")
    if alert.resolved_at:
        now = alert.recovery
        why = f"is back to {now.negative_share:.0%} negative" if now else "is no longer mentioned"
        when = f"{alert.resolved_at:%Y-%m-%d %H:%M} UTC"
        return Text.assemble(("RESOLVED", "bold green"), f" {what} {why} ({when})")
    summary = Text.assemble(
        (" ALERT ", "bold white on red"),
        f" {what} is negative in {alert.recent.negative} of its last {alert.recent.mentions} "
        f"mentions, against {alert.baseline.negative_share:.0%} before "
        f"({alert.fired_at:%Y-%m-%d %H:%M} UTC)",
    )
    return Group(summary, *map(_quote, alert.examples[:_QUOTES]))


def review_text(event: Classified) -> RenderableType:
    text = Text(for_terminal(event.text))
    for aspect in event.aspects:
        _mark(text, aspect, aspect.opinion, aspect.polarity)
    label = event.sentiment.label if event.sentiment else event.status
    line = Table.grid(Column(width=9), Column(width=17, no_wrap=True), Column())
    line.add_row(
        Text(label, _COLOURS.get(label, "")), Text(for_terminal(event.entity), "dim"), text
    )
    return line


def _section(title: str, findings: Sequence[a.Finding], named: bool) -> Iterator[RenderableType]:
    yield Text(title, "bold underline")
    for one in findings:
        change = "" if one.change is None else f", net {_points(one.change)} on the period before"
        counts = f"  {one.positive:,} positive, {one.negative:,} negative{change}"
        yield Text.assemble((for_terminal(one.aspect), "bold"), counts)
        yield from (_quote(quote, named) for quote in one.quotes[:_QUOTES])


def _quote(quote: a.Quote, named: bool = False) -> RenderableType:
    text = Text(for_terminal(quote.text))
    _mark(text, quote.aspect, quote.opinion, quote.polarity)
    source = f" {for_terminal(quote.entity)}" if named else ""
    return Padding(Text.assemble("“", text, "”", (source, "dim")), (0, 0, 0, 2), expand=False)


def _mark(text: Text, aspect: Aspect | Span, opinion: Span | None, polarity: Polarity) -> None:
    text.stylize("bold", aspect.start, aspect.end)
    if opinion:
        text.stylize(_COLOURS[polarity], opinion.start, opinion.end)


def _when(scope: a.Scope) -> str:
    if scope.start is None or scope.end is None:
        return ", all time"
    if scope.window == "dates":
        return f", {scope.start.date()} to {(scope.end - timedelta(days=1)).date()}"
    return f", last {scope.window} (since {scope.start:%Y-%m-%d %H:%M} UTC)"


def _points(net: float | None) -> str:
    """Net sentiment is shown from -100 to +100, as on the live page."""
    return "" if net is None else f"{round(net * 100):+d}"
