#include "core/number.h"

#include "core/text.h"

#include <ctype.h>
#include <errno.h>
#include <fenv.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Room for the exact decimal expansion of any double. */
enum { LONGEST_NUMBER = 1200 };

typedef struct scanner {
    const char *at;
    bool overflowed;
    bool fractional;
} scanner;

/* Copies without underscores between digits and blanks around operators, and with the
 * typographic minus sign as a hyphen. */
static bool tidy(const char *source, char tidied[LONGEST_NUMBER]) {
    size_t used = 0;
    for (const char *at = source; *at != '\0'; at++) {
        bool after_digit = used > 0 && isalnum((unsigned char)tidied[used - 1]);
        bool between_digits = after_digit && isalnum((unsigned char)at[1]);
        if (used + 1 == LONGEST_NUMBER) {
            return false;
        }
        if (text_starts_with(at, "\xe2\x88\x92")) {
            tidied[used++] = '-';
            at += 2;
        } else if (*at == '_' ? !between_digits : (*at != ' ' || between_digits)) {
            tidied[used++] = *at;
        }
    }
    tidied[used] = '\0';
    return used > 0;
}

static bool take(scanner *scan, const char *token) {
    bool present = strncasecmp(scan->at, token, strlen(token)) == 0;
    scan->at += present ? strlen(token) : 0;
    return present;
}

static wide_integer times(scanner *scan, wide_integer left, wide_integer right) {
    const wide_integer limit = (wide_integer)1 << 120;
    if (right != 0 && left > limit / right) {
        scan->overflowed = true;
        return 1;
    }
    return left * right;
}

/* Appends digits to `value` and returns how many there were. */
static int scan_digits(scanner *scan, int base, wide_integer *value) {
    int count = 0;
    while (base == 16 ? isxdigit((unsigned char)*scan->at) : isdigit((unsigned char)*scan->at)) {
        int digit = tolower((unsigned char)*scan->at++);
        *value = times(scan, *value, base) + (digit > '9' ? digit - 'a' + 10 : digit - '0');
        count++;
    }
    return count;
}

static bool scan_literal(scanner *scan, wide_integer *value) {
    *value = 0;
    if (take(scan, "0x")) {
        return scan_digits(scan, 16, value) > 0;
    }
    if (scan_digits(scan, 10, value) == 0) {
        return false;
    }
    int decimals = take(scan, ".") ? scan_digits(scan, 10, value) : 0;
    wide_integer exponent = 0;
    if (take(scan, "e")) {
        bool negative = !take(scan, "+") && take(scan, "-");
        if (scan_digits(scan, 10, &exponent) == 0) {
            return false;
        }
        exponent = negative ? -exponent : exponent;
    } else if (decimals == 3 && *value != 0) {
        /* 1.000 is a thousand in half of the world. */
        return false;
    }
    for (exponent -= decimals; exponent > 0 && *value != 0 && !scan->overflowed; exponent--) {
        *value = times(scan, *value, 10);
    }
    for (; exponent < 0 && *value != 0; exponent++) {
        scan->fractional = scan->fractional || *value % 10 != 0;
        *value /= 10;
    }
    return true;
}

static bool scan_power(scanner *scan, wide_integer *value) {
    wide_integer exponent = 0;
    if (!scan_literal(scan, value)) {
        return false;
    }
    if (!take(scan, "^") && !take(scan, "**")) {
        return true;
    }
    if (scan_digits(scan, 10, &exponent) == 0) {
        return false;
    }
    wide_integer base = *value;
    *value = 1;
    for (int step = 0; step < exponent && step < 128; step++) {
        *value = times(scan, *value, base);
    }
    return true;
}

static bool scan_sum(scanner *scan, wide_integer *sum) {
    *sum = 0;
    bool negative = !take(scan, "+") && take(scan, "-");
    for (int terms = 0; terms < 16; terms++) {
        wide_integer product = 1;
        do {
            wide_integer factor = 0;
            if (!scan_power(scan, &factor)) {
                return false;
            }
            product = times(scan, product, factor);
        } while (take(scan, "*"));
        *sum += negative ? -product : product;
        negative = take(scan, "-");
        if (!negative && !take(scan, "+")) {
            return *scan->at == '\0';
        }
    }
    return false;
}

bool number_parse_integer(const char *source, wide_integer least, wide_integer most,
                          wide_integer *value, problem *why) {
    char tidied[LONGEST_NUMBER] = "";
    scanner scan = {.at = tidied};
    if (!tidy(source, tidied) || !scan_sum(&scan, value) || scan.fractional) {
        return problem_set(why,
                           "'%.100s' is not a whole number; write it like 1000, 1_000, 1e3 or "
                           "2^10-24",
                           source);
    }
    if (scan.overflowed || *value < least || *value > most) {
        return problem_set(why,
                           "'%.100s' is out of range; use a number from %" PRId64 " to %" PRIu64,
                           source, (int64_t)least, (uint64_t)most);
    }
    return true;
}

bool number_parse_count(const char *source, int64_t *value, problem *why) {
    wide_integer parsed = 0;
    bool read = number_parse_integer(source, 0, INT64_MAX, &parsed, why);
    *value = read ? (int64_t)parsed : 0;
    return read;
}

/* Respells what strtod does not read: YAML's .inf and .nan, powers of two and integer formulas. */
static void respell_for_strtod(char tidied[LONGEST_NUMBER]) {
    bool negative = tidied[0] == '-';
    char *body = tidied + (negative || tidied[0] == '+');
    scanner scan = {.at = body};
    wide_integer value = 0;
    if (strcasecmp(body, ".inf") == 0 || strcasecmp(body, ".nan") == 0) {
        memmove(body, body + 1, strlen(body));
        return;
    }
    if (take(&scan, "2^") || take(&scan, "2**")) {
        bool small = take(&scan, "-");
        if (scan_digits(&scan, 10, &value) > 0 && *scan.at == '\0' && !scan.overflowed) {
            sprintf(body, "0x1p%s%d", small ? "-" : "", value > 9999 ? 9999 : (int)value);
            return;
        }
    }
    scan = (scanner){.at = tidied};
    if (strpbrk(tidied, "^*") != NULL && scan_sum(&scan, &value) && !scan.overflowed &&
        !scan.fractional) {
        wide_unsigned size = (wide_unsigned)(value < 0 ? -value : value);
        sprintf(tidied, "%s0x%016" PRIx64 "%016" PRIx64, value < 0 ? "-" : "",
                (uint64_t)(size >> 64), (uint64_t)size);
    }
}

static bool parse_rounded(const char *source, int rounding, double *value, bool *out_of_range) {
    char tidied[LONGEST_NUMBER] = "";
    if (!tidy(source, tidied) || strchr(tidied, '(') != NULL) {
        return false;
    }
    respell_for_strtod(tidied);
    char *end = NULL;
    int previous = fegetround();
    fesetround(rounding);
    errno = 0;
    *value = strtod(tidied, &end);
    *out_of_range = errno == ERANGE && (*value == 0 || isinf(*value));
    fesetround(previous);
    return end != tidied && *end == '\0';
}

bool number_parse_real(const char *source, double *value, problem *why) {
    bool out_of_range = false;
    if (!parse_rounded(source, FE_TONEAREST, value, &out_of_range)) {
        return problem_set(
            why,
            "'%.100s' is not a number; write it like 1.5, -2e-3, 0x1.8p0, 2^-10, inf "
            "or nan",
            source);
    }
    return !out_of_range ||
           problem_set(why, "'%.100s' is out of range; it would become %g", source, *value);
}

bool number_parse_real_sticky(const char *source, double *value, problem *why) {
    double below = 0;
    double above = 0;
    bool ignored = false;
    if (!number_parse_real(source, value, why)) {
        return false;
    }
    parse_rounded(source, FE_DOWNWARD, &below, &ignored);
    parse_rounded(source, FE_UPWARD, &above, &ignored);
    uint64_t bits = 0;
    memcpy(&bits, &below, sizeof bits);
    *value = bits % 2 == 1 ? below : above;
    return true;
}

bool number_parse_flag(const char *source, bool *value, problem *why) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    for (size_t i = 0; i < sizeof words / sizeof words[0]; i++) {
        if (strcasecmp(source, words[i]) == 0) {
            *value = i % 2 == 1;
            return true;
        }
    }
    return problem_set(why, "'%.100s' is not a flag; write true or false", source);
}

const char *number_format_real(double value, char buffer[NUMBER_TEXT_SIZE]) {
    if (isnan(value)) {
        snprintf(buffer, NUMBER_TEXT_SIZE, "nan");
    } else if (value == rint(value) && fabs(value) < 1e15) {
        snprintf(buffer, NUMBER_TEXT_SIZE, "%.0f", value);
    } else {
        int digits = 0;
        do {
            snprintf(buffer, NUMBER_TEXT_SIZE, "%.*g", ++digits, value);
        } while (digits < 17 && strtod(buffer, NULL) != value);
    }
    return buffer;
}
