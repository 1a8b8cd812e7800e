/* What a translated program calls. It is compiled apart, and uses no floating point. */
#include <stdint.h>

/* Keeps a function's parameters unknown to the optimiser, as run-time values are. */
#ifdef __GNUC__
#define OPAQUE __attribute__((weak, noinline))
#else
#define OPAQUE
#endif

typedef struct { const char *bytes; uint64_t length; } text;

/* An integer type is its width in bits, negated if it is signed. A value is sign- or zero-extended. */
uint64_t binade_arithmetic(char op, uint64_t left, uint64_t right, int type);
uint64_t binade_cast(uint64_t value, int from, int to);
uint64_t binade_index(uint64_t index, uint64_t length);

/* A float is given by its address and its size in bytes. */
void binade_check_conversion(const void *value, int size, int type);
int binade_total_cmp(const void *left, const void *right, int size);
void binade_print_float(const void *value, int size);

void binade_print_integer(uint64_t value, int type);
void binade_print(text string);
int binade_equal(text left, text right);
void binade_trap(const char *line, const text *message);
void binade_exit(uint64_t status);
