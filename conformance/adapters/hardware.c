/* This processor and its C library, behind the line protocol.
 *
 *     cc -O2 -frounding-math hardware.c -o hardware -lm
 *     conformance run --adapter ./hardware
 */
#include "protocol.h"

#include <tgmath.h>

static bool write_truth(bool truth) { return printf(truth ? "true" : "false") > 0 && write_flags(); }

/* Each function answers a request and returns true, or returns false if it is unsupported. */
#define CONVERSIONS(T) \
    static bool convert_##T(void) { \
        OPERAND(T, a, 0); \
        ANSWER("to_f32", float, (float)a); \
        ANSWER("to_f64", double, (double)a); \
        if (LDBL_MANT_DIG == 64) ANSWER("to_f80", extended, (extended)a); \
        return false; \
    }

#define INSTRUCTIONS(T) \
    static bool compute_##T(void) { \
        OPERAND(T, a, 0); \
        OPERAND(T, b, 1); \
        ANSWER("add", T, a + b); \
        ANSWER("sub", T, a - b); \
        ANSWER("mul", T, a * b); \
        ANSWER("div", T, a / b); \
        ANSWER("sqrt", T, sqrt(a)); \
        ANSWER("to_i64", int64_t, llrint(a)); \
        if (is("equal_quiet")) return write_truth(a == b); \
        if (is("less_quiet")) return write_truth(isless(a, b)); \
        return convert_##T(); \
    }

#define LIBRARY(T, parse) \
    static bool call_##T(void) { \
        OPERAND(T, a, 0); \
        OPERAND(T, b, 1); \
        OPERAND(T, c, 2); \
        ANSWER("mul_add", T, fma(a, b, c)); \
        ANSWER("truncated_remainder", T, fmod(a, b)); \
        ANSWER("round_to_integral", T, nearbyint(a)); \
        ANSWER("scale_b", T, scalbln(a, atol(operand[1]))); \
        ANSWER("log_b", T, logb(a)); \
        if (is("parse")) { \
            char *rest; \
            a = parse(operand[0], &rest); \
            return *rest == 0 && write_encoding(&a, SIZE(T)); \
        } \
        return compute_##T(); \
    }

CONVERSIONS(int64_t)
CONVERSIONS(uint64_t)
CONVERSIONS(float) INSTRUCTIONS(float) LIBRARY(float, strtof)
CONVERSIONS(double) INSTRUCTIONS(double) LIBRARY(double, strtod)
CONVERSIONS(extended) INSTRUCTIONS(extended)

static bool answer(const char *format) {
    /* A cast to the same type is no conversion in C. */
    if (strncmp(operation, "to_", 3) == 0 && strcmp(operation + 3, format) == 0) return false;
    if (strcmp(format, "f32") == 0) return call_float();
    if (strcmp(format, "f64") == 0) return call_double();
    if (strcmp(format, "f80") == 0 && LDBL_MANT_DIG == 64) return compute_extended();
    if (strcmp(format, "i64") == 0) return convert_int64_t();
    if (strcmp(format, "u64") == 0) return convert_uint64_t();
    return false;
}
