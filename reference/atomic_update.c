#include "reference/atomic_update.h"

#include <float.h>
#include <math.h>
#include <string.h>

double atomic_value(const dtype *real, uint64_t bits) {
    if (real->id == DTYPE_F32) {
        uint32_t word = (uint32_t)bits;
        float narrow = 0;
        memcpy(&narrow, &word, sizeof narrow);
        return narrow;
    }
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

uint64_t atomic_bits(const dtype *real, double value) {
    if (real->id == DTYPE_F32) {
        float narrow = (float)value;
        uint32_t word = 0;
        memcpy(&word, &narrow, sizeof word);
        return word;
    }
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static double flushed(const dtype *real, double value) {
    double least_normal = real->id == DTYPE_F32 ? FLT_MIN : DBL_MIN;
    return fabs(value) < least_normal ? copysign(0, value) : value;
}

static double input_of(const atomic_rules *rules, uint64_t bits) {
    double value = atomic_value(rules->real, bits);
    return rules->flushing == FLUSHES_INPUTS ? flushed(rules->real, value) : value;
}

uint64_t atomic_class(const atomic_rules *rules, uint64_t bits) {
    if (rules->operation == ATOMIC_EXCHANGE || rules->operation == ATOMIC_CAS) {
        return bits;
    }
    double value = input_of(rules, bits);
    if (value == 0 && atomic_is_extreme(rules->operation) && !rules->zeros_ordered) {
        return 0;
    }
    return atomic_bits(rules->real, isnan(value) ? NAN : value);
}

static double extreme(const atomic_rules *rules, double cell, double operand) {
    if (isnan(cell) || isnan(operand)) {
        double other = isnan(cell) ? operand : cell;
        return rules->nan_ignored ? other : NAN;
    }
    bool operand_is_less = operand == cell ? signbit(operand) != 0 : operand < cell;
    return operand_is_less == (rules->operation == ATOMIC_MIN) ? operand : cell;
}

uint64_t atomic_apply(const atomic_rules *rules, uint64_t cell, uint64_t operand,
                      uint64_t expected) {
    if (rules->operation == ATOMIC_EXCHANGE) {
        return operand;
    }
    if (rules->operation == ATOMIC_CAS) {
        return cell == expected ? operand : cell;
    }
    double left = input_of(rules, cell);
    double right = input_of(rules, operand);
    /* An f32 sum is rounded twice, which is harmless from 2 * 24 + 1 bits up (Figueroa, 1995). */
    double result = atomic_is_extreme(rules->operation)
                        ? extreme(rules, left, right)
                        : left + (rules->operation == ATOMIC_SUB ? -right : right);
    result = rules->flushing == FLUSHES_NOTHING ? result : flushed(rules->real, result);
    return atomic_class(rules, atomic_bits(rules->real, result));
}
