// Runs the function of QD that the argument names on each record of standard input, and writes the
// record back.

#include <qd/dd_real.h>
#include <xmmintrin.h>

#include <cstdio>
#include <cstring>
#include <iostream>
#include <map>
#include <string>

#include "record.h"

static record current;

// The linker sends QD's calls of `log` and `exp` here. For a finite argument, the record has the
// correctly rounded answer and its exceptions: the second operand for `log`, the third for `exp`.
static double answer(const double (&given)[2]) {
    uint32_t exceptions;
    std::memcpy(&exceptions, &given[1], sizeof exceptions);
    _mm_setcsr(_mm_getcsr() | exceptions);
    return given[0];
}

extern "C" {
double __real_log(double), __real_exp(double);
double __wrap_log(double x) { return std::isfinite(x) ? answer(current.operands[1]) : __real_log(x); }
double __wrap_exp(double x) { return std::isfinite(x) ? answer(current.operands[2]) : __real_exp(x); }
}

// Each operator is compiled alone, as the body of a function.
#define FUNCTION(name, expression) \
    {#name, [](const dd_real &a, [[maybe_unused]] const dd_real &b) { return expression; }}

static const std::map<std::string, dd_real (*)(const dd_real &, const dd_real &)> functions = {
    FUNCTION(add, a + b),
    FUNCTION(sub, a - b),
    FUNCTION(mul, a * b),
    FUNCTION(div, a / b),
    FUNCTION(sqrt, sqrt(a)),
    FUNCTION(remainder, drem(a, b)),
    FUNCTION(truncated_remainder, fmod(a, b)),
    FUNCTION(sqr, sqr(a)),
    FUNCTION(inv, inv(a)),
    FUNCTION(npwr, npwr(a, current.count)),
    FUNCTION(nroot, nroot(a, current.count)),
};

int main(int, char **argv) {
    const unsigned masked = 0x1F80;
    const auto function = functions.at(argv[1]);
    // QD reports there each argument that it refuses.
    std::cerr.setstate(std::ios::badbit);
    while (std::fread(&current, sizeof current, 1, stdin) == 1) {
        const dd_real a(current.operands[0]), b(current.operands[1]);
        _mm_setcsr(masked | current.control);
        const dd_real result = function(a, b);
        current.status = _mm_getcsr();
        _mm_setcsr(masked);
        std::memcpy(current.result, result.x, sizeof current.result);
        if (std::fwrite(&current, sizeof current, 1, stdout) != 1) {
            return 1;
        }
    }
    return std::ferror(stdin) || std::fflush(stdout);
}
