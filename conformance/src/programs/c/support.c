#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"

#define OVERFLOW "error: integer overflow"

void binade_exit(uint64_t status) { exit((int)(status & 255)); }

void binade_trap(const char *line, const text *message) {
    fputs(line, stderr);
    if (message) fprintf(stderr, ": %.*s", (int)message->length, message->bytes);
    fputs("\n", stderr);
    exit(101);
}

typedef struct { int negative; uint64_t magnitude; } number;

static number unpack(uint64_t value, int type) {
    number n;
    n.negative = type < 0 && value >> 63;
    n.magnitude = n.negative ? -value : value;
    return n;
}

static uint64_t pack(int negative, uint64_t magnitude, int type, const char *trap) {
    uint64_t greatest = UINT64_MAX >> (type < 0 ? 65 + type : 64 - type);
    if (magnitude > (!negative ? greatest : type < 0 ? greatest + 1 : 0)) binade_trap(trap, NULL);
    return negative ? -magnitude : magnitude;
}

uint64_t binade_arithmetic(char op, uint64_t left, uint64_t right, int type) {
    number a = unpack(left, type), b = unpack(right, type);
    int signs_differ = a.negative != (b.negative != (op == '-'));
    if (op == '/' || op == '%') {
        uint64_t quotient;
        if (!right) binade_trap("error: division by zero", NULL);
        quotient = pack(signs_differ, a.magnitude / b.magnitude, type, OVERFLOW);
        return op == '/' ? quotient : left - quotient * right;
    }
    if (op == '*') {
        if (a.magnitude && b.magnitude > UINT64_MAX / a.magnitude) binade_trap(OVERFLOW, NULL);
        return pack(signs_differ, a.magnitude * b.magnitude, type, OVERFLOW);
    }
    if (signs_differ && a.magnitude < b.magnitude) return pack(!a.negative, b.magnitude - a.magnitude, type, OVERFLOW);
    if (signs_differ) return pack(a.negative, a.magnitude - b.magnitude, type, OVERFLOW);
    if (b.magnitude > UINT64_MAX - a.magnitude) binade_trap(OVERFLOW, NULL);
    return pack(a.negative, a.magnitude + b.magnitude, type, OVERFLOW);
}

uint64_t binade_cast(uint64_t value, int from, int to) {
    number n = unpack(value, from);
    return pack(n.negative, n.magnitude, to, "error: integer cast overflow");
}

uint64_t binade_index(uint64_t index, uint64_t length) {
    if (index >= length) binade_trap("error: index out of bounds", NULL);
    return index;
}

/* The encoding, with its sign bit at the top of the word. */
static uint64_t encoding(const void *value, int size) {
    uint32_t narrow = 0;
    uint64_t wide = 0;
    memcpy(size == 4 ? (void *)&narrow : (void *)&wide, value, (size_t)size);
    return wide | (uint64_t)narrow << 32;
}

/* Traps where C leaves the conversion undefined (3.12:18). */
void binade_check_conversion(const void *value, int size, int type) {
    int exponent_bits = size == 4 ? 8 : 11;
    uint64_t bits = encoding(value, size), significand = bits << exponent_bits | UINT64_C(1) << 63;
    int exponent = (int)(bits << 1 >> (64 - exponent_bits)) - ((1 << (exponent_bits - 1)) - 1);
    if (exponent > 63) binade_trap(OVERFLOW, NULL);
    if (exponent >= 0) pack((int)(bits >> 63), significand >> (63 - exponent), type, OVERFLOW);
}

static uint64_t rank(uint64_t bits) { return bits >> 63 ? ~bits : bits | UINT64_C(1) << 63; }

int binade_total_cmp(const void *left, const void *right, int size) {
    uint64_t a = rank(encoding(left, size)), b = rank(encoding(right, size));
    return (a > b) - (a < b);
}

/* The runner turns this into the float's text. */
void binade_print_float(const void *value, int size) {
    printf("\001%0*" PRIx64 "\002", 2 * size, encoding(value, size) >> (64 - 8 * size));
}

void binade_print_integer(uint64_t value, int type) {
    number n = unpack(value, type);
    printf("%s%" PRIu64, n.negative ? "-" : "", n.magnitude);
}

void binade_print(text string) { fwrite(string.bytes, 1, (size_t)string.length, stdout); }

int binade_equal(text left, text right) {
    return left.length == right.length && !memcmp(left.bytes, right.bytes, (size_t)left.length);
}
