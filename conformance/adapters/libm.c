/* The elementary functions of a C library, behind the line protocol.
 *
 *     cc -O2 -frounding-math -fno-builtin libm.c -o libm -lm
 *     conformance run --adapter ./libm --direction ties_even --max-ulp 1
 *
 * Link another library ahead of -lm to test that one.
 */
#include "protocol.h"

#include <math.h>

/* C23 has exp10, and glibc has long had it. */
#ifdef __GLIBC__
#define HAS_EXP10(...) __VA_ARGS__
#else
#define HAS_EXP10(...)
#endif

#define UNARY(T, suffix, name) ANSWER(#name, T, name##suffix(a))
#define BINARY(T, suffix, name) ANSWER(#name, T, name##suffix(a, b))

#define FUNCTIONS(T, suffix) \
    static bool call_##T(void) { \
        OPERAND(T, a, 0); \
        OPERAND(T, b, 1); \
        UNARY(T, suffix, exp); \
        UNARY(T, suffix, exp2); \
        HAS_EXP10(UNARY(T, suffix, exp10);) \
        UNARY(T, suffix, expm1); \
        UNARY(T, suffix, log); \
        UNARY(T, suffix, log2); \
        UNARY(T, suffix, log10); \
        ANSWER("logp1", T, log1p##suffix(a)); \
        UNARY(T, suffix, sinh); \
        UNARY(T, suffix, cosh); \
        UNARY(T, suffix, tanh); \
        UNARY(T, suffix, asinh); \
        UNARY(T, suffix, acosh); \
        UNARY(T, suffix, atanh); \
        UNARY(T, suffix, sin); \
        UNARY(T, suffix, cos); \
        UNARY(T, suffix, tan); \
        UNARY(T, suffix, asin); \
        UNARY(T, suffix, acos); \
        UNARY(T, suffix, atan); \
        BINARY(T, suffix, atan2); \
        BINARY(T, suffix, pow); \
        BINARY(T, suffix, hypot); \
        return false; \
    }

FUNCTIONS(float, f)
FUNCTIONS(double, )
FUNCTIONS(extended, l)

/* C says nothing of an x87 encoding whose integer bit disagrees with its exponent. */
static bool is_canonical(const char *hex) {
    return strlen(hex) != 20 || (strncmp(hex + 1, "000", 3) == 0 && strchr("08", *hex)) == (hex[4] < '8');
}

static bool answer(const char *format) {
    if (strcmp(format, "f32") == 0) return call_float();
    if (strcmp(format, "f64") == 0) return call_double();
    if (strcmp(format, "f80") != 0 || LDBL_MANT_DIG != 64) return false;
    return is_canonical(operand[0]) && is_canonical(operand[1]) && call_extended();
}
