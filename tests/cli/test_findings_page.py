"""docs/findings.md, and the script that makes it."""

import runpy

from harness import ROOT

page = runpy.run_path(str(ROOT / "scripts/findings.py"))["page"]


def test_the_page_is_current():
    current = (ROOT / "docs/findings.md").read_text() == page(ROOT / "known")
    assert current, "known/ has changed; run scripts/findings.py"


def test_the_rows_of_a_cause_make_one_line_and_its_text_stays_text(tmp_path):
    (tmp_path / "mine.yaml").write_text(
        "findings:\n"
        "  - {id: mine/cmath/log/*, kind: inaccurate, version: '3', reason: 'Rounds |z| * <z>.'}\n"
        "  - {id: mine/*, kind: crash, version: '3', reason: Dies.}\n"
        "  - id: [mine/cmath/abs/*, mine/rmath/hypot/*]\n"
        "    kind: [inaccurate, unwritten]\n"
        "    witness: mine/cmath/abs/c64\n"
        "    reason: 'Rounds |z| * <z>.'\n"
    )
    lines = page(tmp_path).splitlines()
    assert "| [mine](#mine) | `3` | 2 |" in lines
    assert lines[-2:] == [
        r"| Rounds \|z\| \* \<z>. | cmath: `abs`, `log`; rmath: `hypot` | inaccurate, unwritten "
        "| `mine/cmath/abs/c64` |",
        "| Dies. | *: `*` | crash |  |",
    ]
