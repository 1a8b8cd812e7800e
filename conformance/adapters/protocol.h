/* The line protocol for an adapter in C, with the directions and the flags of <fenv.h>.
 *
 * Include this first, and define `answer`. Encodings are copied as little-endian bytes. Operands and
 * results are volatile, so that the compiler computes between the clearing of the flags and the
 * reading of them.
 */
#define _GNU_SOURCE
#include <fenv.h>
#include <float.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Replies to the request and returns true, or returns false if it is unsupported. */
static bool answer(const char *format);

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

typedef long double extended;

/* The x87 format fills 10 of the bytes of a long double. */
#define SIZE(T) (sizeof(T) > 8 ? 10 : sizeof(T))
#define OPERAND(T, name, index) volatile T name = 0; read_encoding(operand[index], &name, SIZE(T))
#define ANSWER(name, T, value) if (is(name)) return write_encoding(&(volatile T){value}, SIZE(T))

/* Sets the direction and clears the flags, or returns false if C lacks the behaviour. */
static bool enter(const char *behavior) {
    static const struct { const char *name; int mode; } directions[] = {
        {"ties_even", FE_TONEAREST}, {"up", FE_UPWARD}, {"down", FE_DOWNWARD}, {"zero", FE_TOWARDZERO},
    };
    for (int index = 0; index < 4; index++) {
        if (strcmp(behavior, directions[index].name) != 0) continue;
        return fesetround(directions[index].mode) == 0 && feclearexcept(FE_ALL_EXCEPT) == 0;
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
        } else if (!enter(behavior) || !answer(format)) {
            puts("unsupported");
        }
    }
    free(line);
}
