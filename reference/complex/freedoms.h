/* What standards leave open about the complex functions: each is a math_function's `qualify`. */
#ifndef REFERENCE_COMPLEX_FREEDOMS_H
#define REFERENCE_COMPLEX_FREEDOMS_H

#include "reference/function.h"

/* The signs that Annex G of the C standard leaves free, and the values on which its editions and
 * the Array API disagree. */
void qualify_annex_g(const math_function *function, const dtype *type, const point *at,
                     truth *known);

void qualify_rect(const math_function *function, const dtype *type, const point *at, truth *known);
void qualify_mul(const math_function *function, const dtype *type, const point *at, truth *known);
void qualify_div(const math_function *function, const dtype *type, const point *at, truth *known);
void qualify_pow(const math_function *function, const dtype *type, const point *at, truth *known);
void qualify_log_base(const math_function *function, const dtype *type, const point *at,
                      truth *known);

#endif
