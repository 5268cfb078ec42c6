"""A suite's results, as Markdown or as JSON."""

import math
from dataclasses import dataclass, field

Cell = str | float | None


def format_cell(cell: Cell) -> str:
    """Measured numbers get three significant digits."""
    if cell is None:
        return ""
    if isinstance(cell, str):
        return cell.replace("|", "\\|")
    decimals = 2 - math.floor(math.log10(abs(cell))) if isinstance(cell, float) and cell else 0
    return f"{cell:,.{max(decimals, 0)}f}"


@dataclass
class Table:
    title: str
    caption: str
    columns: list[str]
    rows: list[list[Cell]] = field(default_factory=list)

    def add(self, *cells: Cell) -> None:
        self.rows.append(list(cells))

    def markdown(self) -> str:
        rule = ["---"] + ["---:"] * (len(self.columns) - 1)
        lines = [self.columns, rule, *([format_cell(cell) for cell in row] for row in self.rows)]
        return "\n".join([f"### {self.title}", "", self.caption, "", *(f"| {' | '.join(line)} |" for line in lines)])

    def document(self) -> dict[str, object]:
        rows = [dict(zip(self.columns, row, strict=True)) for row in self.rows]
        return {"title": self.title, "caption": self.caption, "rows": rows}
