/* Runs the `long double` function that the argument names on each record of standard input, and
 * writes the record back. It is built for powerpc64le without builtins, so that each operation is
 * a call of libgcc or glibc. */

#define _GNU_SOURCE
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "record.h"

/* A result that is no pair comes back in the bits of the low half. */
static long double integer(int64_t bits) {
    double halves[2] = {0};
    long double pair;
    memcpy(&halves[1], &bits, sizeof bits);
    memcpy(&pair, halves, sizeof pair);
    return pair;
}

/* Each gives an index of less, equal, greater and unordered. */
static int order(int (*precedes)(const long double *, const long double *), long double a, long double b) {
    return 1 + !precedes(&a, &b) - !precedes(&b, &a);
}

static int compare(long double a, long double b) {
    return isless(a, b) ? 0 : a == b ? 1 : isgreater(a, b) ? 2 : 3;
}

/* Gives an index of zero, subnormal, normal, infinite, quiet NaN and signaling NaN. */
static int classify(long double a) {
    int class = __fpclassifyl(a);
    return class == FP_NAN ? 4 + issignaling(a)
                           : (class == FP_SUBNORMAL) + 2 * (class == FP_NORMAL) + 3 * (class == FP_INFINITE);
}

long double __gcc_qadd(long double, long double), __gcc_qsub(long double, long double);
long double __gcc_qmul(long double, long double), __gcc_qdiv(long double, long double);

#define FUNCTIONS(X) \
    X(add, __gcc_qadd(a, b)) \
    X(sub, __gcc_qsub(a, b)) \
    X(mul, __gcc_qmul(a, b)) \
    X(div, __gcc_qdiv(a, b)) \
    X(sqrt, sqrtl(a)) \
    X(remainder, remainderl(a, b)) \
    X(truncated_remainder, fmodl(a, b)) \
    X(mul_add, fmal(a, b, c)) \
    X(next_up, nextupl(a)) \
    X(next_down, nextdownl(a)) \
    X(iscanonical, integer(iscanonical(a))) \
    X(fpclassify, integer(classify(a))) \
    X(compare, integer(compare(a, b))) \
    X(totalorderl, integer(order(totalorderl, a, b))) \
    X(totalordermagl, integer(order(totalordermagl, a, b))) \
    X(llrintl, integer(llrintl(a))) \
    X(lroundl, integer(lroundl(a))) \
    X(logbl, logbl(a)) \
    X(ilogbl, ilogbl(a)) \
    X(scalbnl, scalbnl(a, count)) \
    X(copysignl, copysignl(a, b)) \
    X(floorl, floorl(a)) \
    X(ceill, ceill(a)) \
    X(truncl, truncl(a)) \
    X(roundl, roundl(a)) \
    X(roundevenl, roundevenl(a)) \
    X(rintl, rintl(a)) \
    X(nearbyintl, nearbyintl(a)) \
    X(getpayloadl, getpayloadl(&a)) \
    X(fminl, fminl(a, b)) \
    X(fmaxl, fmaxl(a, b)) \
    X(fminmagl, fminmagl(a, b)) \
    X(fmaxmagl, fmaxmagl(a, b)) \
    X(fminimuml, fminimuml(a, b)) \
    X(fmaximuml, fmaximuml(a, b)) \
    X(fminimum_numl, fminimum_numl(a, b)) \
    X(fmaximum_numl, fmaximum_numl(a, b)) \
    X(fminimum_magl, fminimum_magl(a, b)) \
    X(fmaximum_magl, fmaximum_magl(a, b)) \
    X(fminimum_mag_numl, fminimum_mag_numl(a, b)) \
    X(fmaximum_mag_numl, fmaximum_mag_numl(a, b))

#define DEFINE(name, expression) \
    static long double run_##name(long double a, long double b, long double c, int count) { \
        (void)b, (void)c, (void)count; \
        return expression; \
    }
FUNCTIONS(DEFINE)

int main(int argc, char **argv) {
    long double (*volatile function)(long double, long double, long double, int) = NULL;
#define CHOOSE(name, expression) function = argc == 2 && !strcmp(argv[1], #name) ? run_##name : function;
    FUNCTIONS(CHOOSE)
    if (!function) {
        return 2;
    }
    struct record record;
    while (fread(&record, sizeof record, 1, stdin) == 1) {
        long double operands[3];
        memcpy(operands, record.operands, sizeof operands);
        fesetround(record.control);
        feclearexcept(FE_ALL_EXCEPT);
        long double result = function(operands[0], operands[1], operands[2], record.count);
        record.status = fetestexcept(FE_ALL_EXCEPT);
        memcpy(record.result, &result, sizeof result);
        if (fwrite(&record, sizeof record, 1, stdout) != 1) {
            return 1;
        }
    }
    return ferror(stdin) || fflush(stdout);
}
