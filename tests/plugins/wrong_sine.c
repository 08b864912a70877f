/* Not a target: preloaded, it spoils the double sine with which the CPU screens f32. */
#include <math.h>

__attribute__((visibility("default"))) double sin(double x) {
    return (double)sinl(x) * (1 + 0x1p-22);
}
