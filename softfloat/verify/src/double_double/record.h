/* What passes between a test and the driver of a reference, in both directions. A pair has its
 * high half first. */

#include <stdint.h>

struct record {
    double operands[3][2];
    double result[2];
    int32_t count;
    uint32_t control; /* the direction and flush bits, as the processor numbers them */
    uint32_t status;  /* the exceptions, likewise */
    uint32_t unused;
};
