# Numba's two atomic tests: one thread a cell adds 1 to one part of k + ki.
version: 1
family: atomics
define:
  cells: &cells
    [0+0i, 1+1i, 2+2i, 3+3i, 4+4i, 5+5i, 6+6i, 7+7i, 8+8i, 9+9i, 10+10i, 11+11i, 12+12i,
     13+13i, 14+14i, 15+15i, 16+16i, 17+17i, 18+18i, 19+19i, 20+20i, 21+21i, 22+22i,
     23+23i, 24+24i, 25+25i, 26+26i, 27+27i, 28+28i, 29+29i, 30+30i, 31+31i]
cases:
  - op: add
    dtype: c128
    part: real
    values: *cells
    operand: 1+0i
    expect:
      [1+0i, 2+1i, 3+2i, 4+3i, 5+4i, 6+5i, 7+6i, 8+7i, 9+8i, 10+9i, 11+10i, 12+11i,
       13+12i, 14+13i, 15+14i, 16+15i, 17+16i, 18+17i, 19+18i, 20+19i, 21+20i, 22+21i,
       23+22i, 24+23i, 25+24i, 26+25i, 27+26i, 28+27i, 29+28i, 30+29i, 31+30i, 32+31i]
  - op: add
    dtype: c128
    part: imag
    values: *cells
    operand: 0+1i
    expect:
      [0+1i, 1+2i, 2+3i, 3+4i, 4+5i, 5+6i, 6+7i, 7+8i, 8+9i, 9+10i, 10+11i, 11+12i,
       12+13i, 13+14i, 14+15i, 15+16i, 16+17i, 17+18i, 18+19i, 19+20i, 20+21i, 21+22i,
       22+23i, 23+24i, 24+25i, 25+26i, 26+27i, 27+28i, 28+29i, 29+30i, 30+31i, 31+32i]
