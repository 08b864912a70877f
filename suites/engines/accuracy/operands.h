/* Points as the elements of tensors, and as text. */
#ifndef SUITES_ENGINES_ACCURACY_OPERANDS_H
#define SUITES_ENGINES_ACCURACY_OPERANDS_H

#include "reference/function.h"

/* Copy one operand of a point to or from an element of its dtype, `type`. */
void operand_store(const dtype *type, const point *from, int operand, void *destination);
void operand_load(const dtype *type, const void *source, int operand, point *to);

/* "1-2i" or "1-2i, 3+0i", as in a table's `values`, for the caller to free. */
char *operands_format(operand_list list, const dtype *type, const point *at);

#endif
