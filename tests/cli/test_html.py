"""report.html, as headless Chromium shows it. `history show` renders any record."""

import re
import shutil
import subprocess
from html.parser import HTMLParser

import pytest
from harness import SANITIZED, assay
from records import HOSTILE, case, failed, target, timed, write_record

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")


class Page(HTMLParser):
    """The tags and the text of each section, less the scripts."""

    def __init__(self, source):
        super().__init__()
        self.tags, self.text, self.section = {}, {}, None
        self.feed(re.sub(r"<(script|style)\b.*?</\1>", "", source, flags=re.DOTALL))

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.section = attributes.get("id", self.section)
        self.tags.setdefault(self.section, []).append(f"{tag}.{attributes.get('class', '')}")

    def handle_data(self, data):
        self.text[self.section] = self.text.get(self.section, "") + data


def render(folder, results, levels=(1, 1), **header):
    db = folder / "speed.db"
    for index, level in enumerate(levels):
        targets = [target(driver="580.1" if level == 1 else "590.2")]
        run = write_record(folder / "run", [timed("reduce/sum", level * 1e-4)], targets=targets)
        assay("history", "add", "--db", db, run, "--commit", f"c{index}{HOSTILE}")
    record = write_record(folder / "shown", results, **header)
    done = assay("history", "show", "--db", db, "--format", "html", record)
    assert done.returncode == 0, done.stderr
    (folder / "report.html").write_text(done.stdout)
    return folder / "report.html"


def browse(path, fragment=""):
    if CHROMIUM is None:
        pytest.skip("Chromium is not installed")
    options = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
    options += ["--enable-logging=stderr", f"--user-data-dir={path.parent / 'profile'}"]
    command = [CHROMIUM, *options, "--dump-dom", f"{path.as_uri()}#{fragment}"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=True)
    assert ":CONSOLE" not in done.stderr
    return Page(done.stdout)


def accurate(name, ulp, cell):
    cells = [-1] * 256
    cells[cell] = 10 * ulp
    return case(name, metrics={"ulp": ulp, "error_map": cells})


def test_every_section_shows_and_hostile_text_stays_text(tmp_path):
    results = [
        failed(f"reduce/{HOSTILE}", HOSTILE, HOSTILE, output=HOSTILE, shrunk=HOSTILE),
        failed("reduce/max", known=HOSTILE),
        case("reduce/min", fixed="it was mended"),
        accurate("cmath/log/c64/region=a", 2, 0),
        accurate("cmath/log/c64/region=b", 7, 255),
        timed("reduce/sum/f32/size=1"),
        timed("reduce/sum/f32/size=2", 5e-5),
    ]
    header = {"notices": [HOSTILE], "targets": [target(model=HOSTILE)]}
    page = browse(render(tmp_path, results, (1, 1, 1, 1.1), **header))
    assert list(page.tags)[1:3] == ["verdict", "failures"]
    assert "FAIL 1 of 7 checked cases failed. History: 1 slower by a step." in page.text["verdict"]
    assert f"assay run --filter reduce/{HOSTILE}" in page.text["failures"]
    assert HOSTILE in page.text["known"] and HOSTILE in page.text["environment"]
    assert "it was mended" in page.text["fixed"]
    assert "log7.00" in page.text["accuracy"]
    assert [tag for tag in page.tags["maps"] if "rect" in tag] == ["rect.ulp2", "rect.ulp4"]
    assert "ceiling 3000 GB/s" in page.text["bandwidth"]
    assert page.tags["bandwidth"].count("circle.dot series0") == 2
    assert "above the ceiling" in page.text["timings"]
    assert "first bad: c3" in page.text["history"] and "driver 590.2" in page.text["history"]
    assert not [tag for tags in page.tags.values() for tag in tags if tag.startswith("img")]


def test_a_hundred_thousand_cases_are_paged_and_filtered(tmp_path):
    count = 2000 if SANITIZED else 100_000
    results = [case(f"reduce/sum/f32/size={i}") for i in range(count)]
    path = render(tmp_path, [*results, failed("reduce/sum/size=0"), case("rng/philox")])
    clicks = "for (const at of ['nav .passed', '#cases .more']) document.querySelector(at).click()"
    path.write_text(f"{path.read_text()}<script>{clicks}</script>")
    page = browse(path, "query=SUM+lib/*/size")
    assert f"({count - 250:,} left)" in page.text["cases"]
    assert "failures" not in page.tags
    assert sum(map(len, page.tags.values())) < 2000


@pytest.mark.parametrize(
    ("results", "header", "verdict"),
    [
        ([case("a"), failed("b", known="why")], {}, "PASS 1 case passed, and 1 failed in known"),
        ([case("a")], {"footer": False, "planned": 2}, "UNDECIDED 1 case passed. The run is inc"),
        ([case("a"), case("b", "error")], {}, "UNDECIDED 1 case passed. 1 could not be checked"),
        ([case("a", "skip")], {}, "UNDECIDED Nothing was checked"),
        ([case("a", "timeout")], {"footer": False}, "FAIL 1 of 1"),
    ],
)
def test_the_verdict_needs_no_scripts_and_nothing_needs_a_network(
    tmp_path, results, header, verdict
):
    source = render(tmp_path, results, **header).read_text()
    page = Page(source)
    assert verdict in page.text["verdict"]
    assert set(re.findall(r"https?://[^\"]*", source)) == {"http://www.w3.org/2000/svg"}
    assert "default-src 'none'" in source
