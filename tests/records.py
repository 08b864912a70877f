"""Made-up records and Google Benchmark files, for testing what reads them."""

import json
import uuid
from pathlib import Path

JITTER = (1.0, 1.002, 0.998, 1.001, 0.999)
CONTROL = 3e-3
HOSTILE = '</script><img src=x onerror="document.title=1"> <!-- `|\\| @all \x1b[2J\n# *x*'


def case(name, status="pass", **members):
    return {"type": "result", "id": f"lib/{name}", "device": 0, "status": status, **members}


def failed(name, kind="wrong-value", message="it is off", **members):
    findings = [{"kind": kind, "message": message, "got": "41", "want": "42", "share": 1}]
    return case(name, "fail", findings=findings, replay=f"assay run --filter {name}", **members)


def timed(name, seconds=1e-4, jitter=JITTER, controls=None, cache="cold", held=True, **members):
    controls = controls or [1] * len(jitter)
    rounds = [
        {"samples": [seconds * factor] * 4, "dropped": 0, "control": CONTROL * control}
        for factor, control in zip(jitter, controls)
    ]
    timing = {"bytes": 2e8, "items": 5e7, "cache": cache, "held": held, "rounds": rounds}
    return case(name, timing={**timing, "ceiling": 3e12, "copy_ceiling": 2.8e12}, **members)


def target(index=0, model="Test GPU", driver="580.1", memory="cuda"):
    device = {"index": index, "name": model, "driver": driver}
    return {"label": "lib", "name": "lib", "version": "1.0", "memory": memory, "device": device}


def write_record(folder, results, footer=True, **header):
    first = {
        "type": "header",
        "format": "assay-record",
        "version": 1,
        "command": "bench",
        "run": uuid.uuid4().hex,
        "started": "2026-01-31T12:00:00Z",
        "seed": "1",
        "planned": len(results),
        "targets": [target()],
        **header,
    }
    last = [{"type": "footer", "exit": 0, "troubles": []}] if footer else []
    Path(folder).mkdir(parents=True, exist_ok=True)
    with open(Path(folder) / "results.jsonl", "w") as file:
        file.writelines(json.dumps(line) + "\n" for line in [first, *results, *last])
    return folder


def repetitions(name, time, unit="ns", jitter=JITTER, **members):
    row = {"name": name, "run_name": name, "run_type": "iteration", "time_unit": unit, **members}
    return [{**row, "real_time": time * factor, "cpu_time": time} for factor in jitter]


def write_foreign(path, rows, **context):
    path.write_text(json.dumps({"context": context, "benchmarks": rows}, indent=1))
    return path
