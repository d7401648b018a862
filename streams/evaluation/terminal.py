"""Scores in the terminal. Users' words go in as `Text`, never as markup."""

import rich.table
from rich import box
from rich.console import Console
from rich.text import Text

from reviewstream.streams.evaluation.tables import (
    Results,
    Table,
    label_table,
    mistake_table,
    sentiments_of,
    summary_tables,
)
from reviewstream.streams.safe_text import for_terminal

_WORD_COLUMNS = ("Model", "Label", "Taken for", "Text")


def print_summary(results: Results) -> None:
    for table in summary_tables(results):
        _print(table)


def print_details(results: Results) -> None:
    for name, sentiment in sentiments_of(results).items():
        _print(label_table(name, sentiment))
        if results[name].mistakes:
            _print(mistake_table(name, results[name]))


def _print(table: Table) -> None:
    grid = rich.table.Table(
        box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0)
    )
    for name in table.header:
        grid.add_column(name, justify="left" if name in _WORD_COLUMNS else "right", overflow="fold")
    for row in table.rows:
        grid.add_row(*(Text(for_terminal(cell)) for cell in row))
    notes = (Text(note, "dim") for note in table.notes)
    console = Console()
    for part in (Text(for_terminal(table.title), "bold"), grid, *notes, ""):
        console.print(part)
