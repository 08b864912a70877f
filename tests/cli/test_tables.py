"""Tables mean what people wrote, or are refused with file, line and a suggestion."""

import pytest
from harness import assay, run, write_table

PLAIN = "family: reduce\ncases:\n  - {op: sum, dtype: f32, size: 1000}\n"


def ids(table, *options):
    done = assay("list", table, "--target", "cpu", *options)
    assert done.returncode == 0, done.stderr
    return [line.removeprefix("cpu/reduce/") for line in done.stdout.splitlines()]


def refusal(table):
    done = assay("run", table, "--target", "cpu")
    assert (done.returncode, done.stdout) == (2, "")
    return done.stderr


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbf" + PLAIN.replace("\n", "\r\n").encode(),
        PLAIN.encode("utf-16"),
        PLAIN.rstrip().encode(),
        b"---\n# note\nversion: 1\n" + PLAIN.encode() + b"...\n---\n",
        b'{"cases": [{"size": 1000.0, "dtype": "float32", "op": "sum"}], "family": "reduce"}',
        b"family: Reduce\ncases:\n- op: SUM\n  dtype:\n  - F32\n  size: '1000'\n  axes: all\n",
        b"family: reduce\ndefine: &r {op: max, dtype: f32}\ncases: [{<<: *r, op: sum, size: 1e3}]",
        *(
            PLAIN.replace("1000", size).encode()
            for size in ["1e3", "1E+3", "1_000", "2**10-24", "2^10 - 24", "0x3e8", "[[1000], 10^3]"]
        ),
    ],
)
def test_ways_of_saving_one_table(tmp_path, content):
    (tmp_path / "t.yaml").write_bytes(content)
    assert ids(tmp_path / "t.yaml") == ["sum/f32/size=1000"]


def test_a_row_is_a_cross_product_less_what_is_undefined(tmp_path):
    table = write_table(tmp_path, "reduce", "{size: [1, 2], op: [sum, xor], dtype: [u8, f32]}")
    assert ids(table) == [
        f"{start}/size={size}" for start in ("sum/u8", "sum/f32", "xor/u8") for size in (1, 2)
    ]


def test_tiers_nest(tmp_path):
    table = write_table(
        tmp_path,
        "reduce",
        "{op: sum, dtype: u8, size: 1}",
        "{op: sum, dtype: u8, size: 2, tier: standard}",
        "{op: sum, dtype: u8, size: 3, tier: full}",
        "{op: sum, dtype: u8, size: 4, tier: smoke, host_tier: full}",
    )
    assert [len(ids(table, "--tier", tier)) for tier in ("smoke", "standard", "full")] == [1, 2, 4]


def test_spellings_of_the_same_values_share_an_id(tmp_path):
    rows = [f"{{op: max, dtype: f32, values: [{text}]}}" for text in ("0.5, -inf", "5e-1, -.Inf")]
    table = write_table(tmp_path, "reduce", *rows)
    assert run(table, "--target", "cpu").statuses == ["pass"]


@pytest.mark.parametrize(
    "row, hint",
    [
        ("{op: sum, dtype: f32, sise: 8}", "did you mean 'size'"),
        ("{op: sum, dtype: f32, size: 8, size: 9}", "repeated"),
        ("{op: smu, dtype: f32, size: 8}", "did you mean 'sum'"),
        ("{op: sum, dtype: flaot32, size: 8}", "did you mean 'float32'"),
        ("{op: sum, size: 8}", "needs `op` and `dtype`"),
        ("{op: xor, dtype: f32, size: 8}", "xor"),
        ("{op: sum, dtype: f32, size: 1.5x}", "write it like"),
        ("{op: sum, dtype: f32, size: 1.5}", "not a whole number"),
        ("{op: sum, dtype: f32, size: 1.000}", "not a whole number"),
        ("{op: sum, dtype: f32, size: -1}", "out of range"),
        ("{op: sum, dtype: f32, size: 2^64}", "out of range"),
        ("{op: sum, dtype: f32, size: 1e400}", "out of range"),
        ("{op: sum, dtype: f64, size: 2^62}", "size"),
        ("{op: sum, dtype: f32, size: 1,000}", "1_000"),
        ("{op: sum, dtype: f32, size: [1,000]}", "1_000"),
        ("{op: sum, dtype: f32, size:8}", "colon"),
        ("{op: sum, dtype: f32, size: }", "give `size` a value"),
        ("{op: sum, dtype: f32, size: []}", "empty list"),
        ("{op: sum, dtype: f32, size: 8, tier: ful}", "did you mean 'full'"),
        ("{op: sum, dtype: f32, size: 8", "closed"),
        ("{op: *, dtype: f32, size: 8}", "quotes"),
        ("{op: sum, dtype: f32, shape: 2x2, values: [1, 2, 3]}", "3"),
        ("{op: sum, dtype: f32, shape: 3x2, values: [[1, 2, 3], [4, 5, 6]]}", "one flat list"),
        ("{op: sum, dtype: u8, values: [256]}", "from 0 to 255"),
        ("{op: sum, dtype: i32, values: [0.5]}", "not a whole number"),
        ("{op: sum, dtype: f16, values: [65520]}", "does not fit f16"),
        ("{op: sum, dtype: f32, values: [1e-50]}", "does not fit f32"),
        ("{op: sum, dtype: f32, values: [1, 2], expect: 4}", "expect"),
        ("sum f32 8", "key: value"),
    ],
)
def test_a_bad_row(tmp_path, row, hint):
    table = write_table(tmp_path, "reduce", "{op: sum, dtype: u8, size: 1}", row)
    message = refusal(table)
    assert message.startswith(f"assay: {table}:4: ") and hint in message


def laughs():
    levels = [f"  - &l{n + 1} [{', '.join([f'*l{n}'] * 10)}]" for n in range(12)]
    return "\n".join(["define:", "  - &l0 x", *levels])


def runaway():
    sizes = list(range(2000))
    return PLAIN.replace("1000", f"{sizes}, offset: {sizes}")


@pytest.mark.parametrize(
    "content, line, hint",
    [
        ("", 1, "empty"),
        ("family: reduce\n", 1, "cases"),
        (PLAIN.replace("reduce", "redcue"), 1, "did you mean 'reduce'"),
        (PLAIN.replace("cases", "case"), 2, "did you mean 'cases'"),
        (PLAIN.replace("  -", "\t-"), 3, "tabs"),
        ("```yaml\n" + PLAIN + "```\n", 1, "Markdown fence"),
        (PLAIN.replace(": reduce", ":\xc2\xa0reduce"), 2, "no-break space"),
        (PLAIN + "version: 2\n", 4, "newer assay"),
        (PLAIN + "# caf\xe9\n", 4, "UTF-8"),
        (PLAIN + "#" * (4 << 20), 1, "4 MiB"),
        ("cases: " + "[" * 100000, 1, "16 levels"),
        ("cases: &self [*self]", 1, "anchor"),
        (laughs(), 9, "aliases"),
        (runaway(), 3, "limit of 1000000"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file(tmp_path, content, line, hint):
    table = tmp_path / "t.yaml"
    table.write_bytes(content.encode("latin-1"))
    message = refusal(table)
    assert message.startswith(f"assay: {table}:{line}: ") and hint in message
