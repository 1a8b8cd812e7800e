/* Changes the installed configuration of QD as its `configure` does for
 * --enable-ieee-add --disable-sloppy-div --enable-fma=c99. */

#include_next <qd/qd_config.h>

#define QD_IEEE_ADD 1
#undef QD_SLOPPY_DIV
#define QD_FMA(x, y, z) fma(x, y, z)
#define QD_FMS(x, y, z) fma(x, y, -z)
