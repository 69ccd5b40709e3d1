"""A statsmodels summary in which users' text stays text, whatever the format."""

import csv
import html
import io
import re
import textwrap
from collections.abc import Sequence

from statsmodels.iolib.summary import Summary
from statsmodels.iolib.table import SimpleTable

_WIDTH = 78
_LATEX = str.maketrans(
    {
        **{mark: "\\" + mark for mark in "#$%&_{}"},
        **{mark: "{" + mark + "}" for mark in "[]*"},
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)
_NUMBER = re.compile(r"[-+]?(\d[\d,]*\.?\d*(e[-+]?\d+)?%?|inf)")


def _one_line(text: object) -> str:
    return re.sub(r"[\x00-\x1f\x7f]", " ", str(text))


def _inert(cell: str) -> str:
    """Keep a spreadsheet from running a cell as a formula."""
    risky = cell.lstrip().startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(cell)
    return "'" + cell if risky else cell


class TextSummary(Summary):  # type: ignore[misc]
    """Tables of plain strings under a title, followed by notes.

    statsmodels escapes little or nothing, so the cells are kept raw and each format escapes them
    as it writes. `tables` holds them as ``SimpleTable`` objects, as usual.
    """

    def __init__(self, title: str, notes: Sequence[str] = ()) -> None:
        super().__init__()
        self.title = _one_line(title)
        self.extra_txt = "\n".join(map(_one_line, notes)) or None

    def add_table(self, rows: Sequence[Sequence[str]], header: Sequence[str] = ()) -> None:
        """Append a table whose first column labels the rows."""
        cells = [[_one_line(cell) for cell in row] for row in rows]
        self.tables.append(SimpleTable(cells, headers=[_one_line(h) for h in header] or None))

    def _contents(self) -> list[tuple[list[list[str]], bool]]:
        """Each table's rows, and whether the first is a header."""
        return [
            ([[str(cell.data) for cell in row] for row in table], table[0].datatype == "header")
            for table in self.tables
        ]

    @property
    def _notes(self) -> list[str]:
        return self.extra_txt.splitlines() if self.extra_txt else []

    def as_text(self) -> str:
        blocks = [_text_table(rows, headed) for rows, headed in self._contents()]
        width = max(_WIDTH, *(len(line) for block in blocks for line in block))
        lines = [self.title.center(width).rstrip()]
        for index, block in enumerate(blocks):
            lines += [("-" if index else "=") * width, *block]
        lines.append("=" * width)
        for number, note in enumerate(self._notes, 1):
            lines += textwrap.wrap(f"[{number}] {note}", width, subsequent_indent="    ")
        return "\n".join(lines)

    def as_html(self) -> str:
        lines = []
        for index, (rows, headed) in enumerate(self._contents()):
            lines.append('<table class="simpletable">')
            if index == 0:
                lines.append(f"<caption>{html.escape(self.title)}</caption>")
            for number, row in enumerate(rows):
                tags = ["th", *["th" if headed and number == 0 else "td"] * (len(row) - 1)]
                cells = (f"<{t}>{html.escape(c)}</{t}>" for t, c in zip(tags, row, strict=True))
                lines.append(f"<tr>{''.join(cells)}</tr>")
            lines.append("</table>")
        lines += [f"<p>[{i}] {html.escape(note)}</p>" for i, note in enumerate(self._notes, 1)]
        return "\n".join(lines)

    def as_latex(self) -> str:
        lines = [r"\begin{center}", rf"\textbf{{{self.title.translate(_LATEX)}}}"]
        for rows, headed in self._contents():
            columns = "r" * (len(rows[0]) - 1) if headed else r"p{0.6\linewidth}"
            body = [" & ".join(cell.translate(_LATEX) for cell in row) + r" \\" for row in rows]
            if headed:
                body.insert(1, r"\hline")
            lines += [r"\par\medskip", rf"\begin{{tabular}}{{l{columns}}}", r"\hline", *body]
            lines += [r"\hline", r"\end{tabular}"]
        lines.append(r"\end{center}")
        lines += [rf"\par [{i}] {note.translate(_LATEX)}" for i, note in enumerate(self._notes, 1)]
        return "\n".join(lines)

    def as_csv(self) -> str:
        rows = [[self.title]]
        for table, _ in self._contents():
            rows += table
        rows += [[note] for note in self._notes]
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows([map(_inert, row) for row in rows])
        return text.getvalue()

    def __repr__(self) -> str:
        return self.as_text()


def _text_table(rows: list[list[str]], headed: bool) -> list[str]:
    """Columns flush right under a header; otherwise labels beside values that wrap."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    if headed:
        spare = max(2, min(6, (_WIDTH - sum(widths)) // max(len(widths) - 1, 1)))
        return [
            row[0].ljust(widths[0])
            + "".join(c.rjust(w + spare) for c, w in zip(row[1:], widths[1:], strict=True))
            for row in rows
        ]
    indent = widths[0] + 2
    return [
        line
        for label, value in rows
        for line in textwrap.wrap(
            label.ljust(indent) + value,
            _WIDTH,
            subsequent_indent=" " * indent,
            break_long_words=False,
            break_on_hyphens=False,
        )
    ]
