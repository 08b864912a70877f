#!/usr/bin/env python3
"""Prints constants.hpp, from series summed in exact rational arithmetic."""

from fractions import Fraction

BITS = 1400  # more than the table of 2/pi holds
TABLE_WORDS = 20
SECTORS = 4


def odd_series(x: Fraction, sign: int) -> Fraction:
    """atan x if `sign` is -1 and atanh x if it is 1, to about BITS bits. 0 <= x < 1."""
    total, power, n = 0, int(x * 2**BITS), 0
    while power:
        total += sign**n * (power // (2 * n + 1))
        power, n = int(power * x * x), n + 1
    return Fraction(total, 2**BITS)


def atan(x: Fraction) -> Fraction:
    if x == 1:
        return atan(Fraction(1, 2)) + atan(Fraction(1, 3))
    return odd_series(x, -1)


def log(x: Fraction) -> Fraction:
    return 2 * odd_series((x - 1) / (x + 1), 1)


def pair(value: Fraction) -> str:
    high = float(value)
    return f"{{{high.hex()}, {float(value - Fraction(high)).hex()}}}"


def constant(name: str, comment: str, value: Fraction) -> str:
    return f"/* {comment} */\nCMATH_INLINE Pair {name}() {{\n    return {pair(value)};\n}}\n"


def table(signature: str, comment: str, declaration: str, rows: list[str], result: str) -> str:
    body = "".join(f"        {row},\n" for row in rows)
    return (
        f"/* {comment} */\nCMATH_INLINE {signature} {{\n"
        f"    static const {declaration} = {{\n{body}    }};\n    return {result};\n}}\n"
    )


def sector_table() -> str:
    return table(
        "Pair sector_angle(int sector)",
        f"atan(sector / {SECTORS}), for sectors 0 to {SECTORS}.",
        "double angles[][2]",
        [pair(atan(Fraction(sector, SECTORS))) for sector in range(SECTORS + 1)],
        "{angles[sector][0], angles[sector][1]}",
    )


def two_over_pi_table(half_pi: Fraction) -> str:
    words = [f"0x{int(2 ** (64 * i) / half_pi) % 2**64:016x}" for i in range(TABLE_WORDS)]
    return table(
        "uint64_t two_over_pi_word(int index)",
        "2/pi in base 2^64. Word 0 is the integer part.",
        "uint64_t words[]",
        [", ".join(words[i : i + 4]) for i in range(0, TABLE_WORDS, 4)],
        "words[index]",
    )


def main() -> None:
    half_pi = 2 * atan(Fraction(1))
    guard = "KERNELS_REFERENCE_NATIVE_CMATH_CONSTANTS_HPP"
    sections = [
        f"/* Printed by make_constants.py: change that. */\n#ifndef {guard}\n#define {guard}\n",
        '#include "kernels/reference/native/cmath/pair.hpp"\n',
        "namespace cmath {\n",
        constant("half_pi", "pi/2", half_pi),
        constant("half_pi_rest", "pi/2 - half_pi().high", half_pi - Fraction(float(half_pi))),
        constant("log_of_two", "log 2", log(Fraction(2))),
        constant("log10_of_e", "1 / log 10", 1 / log(Fraction(10))),
        sector_table(),
        two_over_pi_table(half_pi),
        "} // namespace cmath\n",
        "#endif",
    ]
    print("\n".join(sections))


if __name__ == "__main__":
    main()
