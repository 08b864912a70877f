"""Reads and writes bf16 in .safetensors files, by the format's description, as f32 arrays."""

import json
import struct

import numpy as np


def load(path):
    if path.suffix == ".npy":
        return np.load(path)
    content = path.read_bytes()
    start = 8 + struct.unpack_from("<Q", content)[0]
    (entry,) = json.loads(content[8:start]).values()
    assert entry["dtype"] == "BF16" and entry["data_offsets"] == [0, len(content) - start]
    bits = np.frombuffer(content, "<u2", offset=start).astype("<u4") << 16
    return bits.view("<f4").reshape(entry["shape"])


def save_bf16(path, **tensors):
    header, data = {"__metadata__": {"format": "pt"}}, b""
    for name, values in tensors.items():
        bits = (np.asarray(values, "<f4").view("<u4") >> 16).astype("<u2")
        span = [len(data), len(data) + bits.nbytes]
        header[name] = {"dtype": "BF16", "shape": bits.shape, "data_offsets": span}
        data += bits.tobytes()
    text = json.dumps(header).encode()
    path.write_bytes(struct.pack("<Q", len(text)) + text + data)
