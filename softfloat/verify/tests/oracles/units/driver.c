/* Runs one machine instruction for each record on standard input, and writes the record back.
 * The table of instructions is assembly that the test generates. Nothing here uses floating
 * point, so an instruction may leave the control register as it likes. */

#include <stdint.h>
#include <stdio.h>

struct record {
    unsigned __int128 operands[3]; /* offsets 0, 16 and 32 */
    unsigned __int128 result;      /* offset 48 */
    uint32_t status[2];            /* offset 64 */
    uint32_t control;              /* offset 72 */
    uint32_t instruction;          /* offset 76 */
};

extern void (*const instructions[])(struct record *);

int main(void) {
    struct record record;
    while (fread(&record, sizeof record, 1, stdin) == 1) {
        instructions[record.instruction](&record);
        if (fwrite(&record, sizeof record, 1, stdout) != 1) {
            return 1;
        }
    }
    return ferror(stdin) || fflush(stdout);
}
