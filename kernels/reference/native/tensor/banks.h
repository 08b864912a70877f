/* Keeps the teams of a warp, which each have a row of a tile, out of one another's banks. */
#ifndef KERNELS_REFERENCE_NATIVE_TENSOR_BANKS_H
#define KERNELS_REFERENCE_NATIVE_TENSOR_BANKS_H

#include "kernels/reference/native/tensor/tiling.h"

/* The tiling's `team_step`, for elements of `size` bytes. */
int step_between_teams(const row_tiling *tiling, int64_t size);

#endif
