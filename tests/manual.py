"""The pages of the manual, and the code in them."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(language):
    """Each page's blocks in that language as one program, by the page's name."""
    blocks = {
        p.stem: re.findall(f"```{language}\n(.*?)```", p.read_text(encoding="utf-8"), re.S)
        for p in PAGES
    }
    return {name: "\n".join(found) for name, found in blocks.items() if found}
