"""The worker's waits and traps, on a mock GPU whose stream does all work as late as it may."""

import pytest
from harness import run, write_table
from mock_machine import gpu, install

SUM = ("reduce", "{op: sum, dtype: u32, size: [1000, 100000]}")
HYPOT = ("rmath", "{op: hypot, dtype: f64, size: 100}")
NORM = ("tensor", "{op: layernorm, dtype: f32, batch: 3, n: 100}")


def check(having, habit, *arguments, command="run", **variables):
    machine = having(gpu("a"), MOCK_TARGET=habit, **variables)
    return run(*arguments, "--target", "native", "--explain", 0, command=command, **machine)


def test_a_sound_target_gives_what_it_gives_on_the_host(tmp_path, monkeypatch):
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    chosen = ("--tier", "smoke", "--shard", "1/3")
    on_gpu = check(install(tmp_path, real_tables=True), "sound", *chosen)
    on_host = run(*chosen, "--target", "native=cpu")
    assert on_gpu.code == 0, on_gpu
    digests = [
        {result["id"]: result.get("digest") for result in done.having("pass")}
        for done in (on_gpu, on_host)
    ]
    both = digests[0].keys() & digests[1].keys()
    assert len(both) > 100
    assert [name for name in both if digests[0][name] != digests[1][name]] == []


def test_inputs_of_several_chunks_arrive_whole(having, tmp_path):
    table = write_table(tmp_path, "reduce", "{op: sum, dtype: u32, size: 17000000}")
    machine = having(gpu("a", memory=256 << 20), MOCK_TARGET="sound")
    assert run(table, "--target", "native", **machine).statuses == ["pass"]


@pytest.mark.parametrize("command", ["run", "bench"])
def test_what_prepare_writes_is_left_alone(having, tmp_path, command):
    done = check(having, "prepares", write_table(tmp_path, *SUM), command=command)
    assert done.statuses == ["pass", "pass"], done


@pytest.mark.parametrize(
    "habit, table, kind",
    [
        ("other-stream", SUM, "wrong-value"),
        ("unjoined", SUM, "unjoined-work"),
        ("swaps-inputs", HYPOT, "input-modified"),
    ],
)
def test_each_trap_springs(having, tmp_path, habit, table, kind):
    done = check(having, habit, write_table(tmp_path, *table))
    assert set(done.statuses) == {"fail"} and done.kinds == {kind}, done


@pytest.mark.parametrize("table", [SUM, NORM])
def test_a_call_waits_three_times_however_many_inputs_it_has(having, tmp_path, table):
    log = tmp_path / "trips"
    done = check(having, "counts-trips", write_table(tmp_path, *table), MOCK_LOG=str(log))
    assert done.code == 0, done
    trips = [int(line) for line in log.read_text().split()]
    # The first call's outputs are also read, and the later ones only compared by their checksums.
    between = [later - earlier for earlier, later in zip(trips, trips[1:])]
    assert between[0] == 4 and sorted(between)[len(between) // 2] == 3
