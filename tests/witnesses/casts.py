"""Shows a framework's findings in `cast` with the framework alone.

python casts.py torch|jax|cupy
"""

import sys

# Each input is past the middle of two neighbours, by less than f32 can hold.
PAST_A_TIE = {"float16": 11, "bfloat16": 8, "float8_e4m3fn": 4, "float8_e5m2": 3}
SUBNORMAL = 2.0**-130


def by_torch(value, source, result):
    import torch

    given = torch.tensor([value], dtype=getattr(torch, source), device="cuda")
    return given.to(getattr(torch, result)).cpu().double().item()


def by_jax(value, source, result):
    import jax
    import numpy

    jax.config.update("jax_enable_x64", True)
    return float(numpy.asarray(jax.numpy.asarray(numpy.array([value], source)).astype(result))[0])


def by_cupy(value, source, result):
    import cupy
    import numpy

    return float(cupy.asarray(numpy.array([value], source)).astype(result).get()[0])


def show(convert, value, source, result, right):
    got = convert(value, source, result)
    verdict = "right" if got == right else f"WRONG, not {right.hex()}"
    print(f"{source} {value.hex()} to {result}: {got.hex()}, {verdict}")


def main(framework):
    convert = {"torch": by_torch, "jax": by_jax, "cupy": by_cupy}[framework]
    for name, bits in PAST_A_TIE.items():
        if framework != "cupy" or name == "float16":
            show(convert, 1 + 2.0**-bits + 2.0**-40, "float64", name, 1 + 2.0 ** (1 - bits))
    show(convert, SUBNORMAL, "float32", "float64", SUBNORMAL)
    show(convert, SUBNORMAL, "float64", "float32", SUBNORMAL)


if __name__ == "__main__":
    main(sys.argv[1])
