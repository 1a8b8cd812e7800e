/* This processor and its C library, behind the line protocol.
 *
 *     cc -O2 -frounding-math hardware.c -o hardware -lm
 *     conformance run --adapter ./hardware
 *
 * Encodings are copied as little-endian bytes. Operands and results are volatile, so that the
 * compiler computes between the clearing of the flags and the reading of them.
 */
#define _POSIX_C_SOURCE 200809L
#include <fenv.h>
#include <float.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tgmath.h>

static const char *operation, *operand[3];

static bool is(const char *name) { return strcmp(operation, name) == 0; }

static void read_encoding(const char *hex, volatile void *value, size_t size) {
    if (strlen(hex) != 2 * size) return; /* It is text or a count. */
    for (size_t at = 0; at < size; at++) {
        char pair[] = {hex[2 * at], hex[2 * at + 1], 0};
        ((volatile unsigned char *)value)[size - 1 - at] = (unsigned char)strtoul(pair, NULL, 16);
    }
}

static bool write_flags(void) {
    static const int flags[] = {FE_INEXACT, FE_UNDERFLOW, FE_OVERFLOW, FE_DIVBYZERO, FE_INVALID};
    unsigned raised = 0;
    for (int bit = 0; bit < 5; bit++) raised |= (unsigned)(fetestexcept(flags[bit]) != 0) << bit;
    return printf(" %02x\n", raised) > 0;
}

static bool write_encoding(const volatile void *value, size_t size) {
    while (size-- > 0) printf("%02x", ((const volatile unsigned char *)value)[size]);
    return write_flags();
}

static bool write_truth(bool truth) { return printf(truth ? "true" : "false") > 0 && write_flags(); }

/* The x87 format fills 10 of the bytes of a long double. */
#define SIZE(T) (sizeof(T) > 8 ? 10 : sizeof(T))
#define OPERAND(T, name, index) volatile T name = 0; read_encoding(operand[index], &name, SIZE(T))
#define ANSWER(name, T, value) if (is(name)) return write_encoding(&(volatile T){value}, SIZE(T))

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

typedef long double extended;
CONVERSIONS(int64_t)
CONVERSIONS(uint64_t)
CONVERSIONS(float) INSTRUCTIONS(float) LIBRARY(float, strtof)
CONVERSIONS(double) INSTRUCTIONS(double) LIBRARY(double, strtod)
CONVERSIONS(extended) INSTRUCTIONS(extended)

static bool answer(const char *format, const char *behavior) {
    static const struct { const char *name; int mode; } directions[] = {
        {"ties_even", FE_TONEAREST}, {"up", FE_UPWARD}, {"down", FE_DOWNWARD}, {"zero", FE_TOWARDZERO},
    };
    /* A cast to the same type is no conversion in C. */
    if (strncmp(operation, "to_", 3) == 0 && strcmp(operation + 3, format) == 0) return false;
    for (int index = 0; index < 4; index++) {
        if (strcmp(behavior, directions[index].name) != 0) continue;
        fesetround(directions[index].mode);
        feclearexcept(FE_ALL_EXCEPT);
        if (strcmp(format, "f32") == 0) return call_float();
        if (strcmp(format, "f64") == 0) return call_double();
        if (strcmp(format, "f80") == 0 && LDBL_MANT_DIG == 64) return compute_extended();
        if (strcmp(format, "i64") == 0) return convert_int64_t();
        if (strcmp(format, "u64") == 0) return convert_uint64_t();
    }
    return false;
}

static const char *next_word(char *line) {
    const char *word = strtok(line, " \n");
    return word ? word : "";
}

int main(void) {
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, stdin) > 0;) {
        operation = next_word(line);
        const char *format = next_word(NULL), *behavior = next_word(NULL);
        for (int index = 0; index < 3; index++) operand[index] = next_word(NULL);
        if (is("sync")) {
            printf("sync %s\n", format);
            fflush(stdout);
        } else if (!answer(format, behavior)) {
            puts("unsupported");
        }
    }
    free(line);
}
