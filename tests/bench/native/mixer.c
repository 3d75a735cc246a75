/* ABRO, a 16-bit accumulator and an 8-bit counter. mixer.v is the same design. */
#include <stdbool.h>
#include <stdint.h>

struct {
    bool a, b, r, add, count, clear;
    uint8_t x, y;
} in;

struct {
    bool o, has_a, has_b, wraps, is_odd, is_zero;
    uint16_t sum;
    uint8_t total;
} out;

static bool is_done;

void step(void) {
    out.has_a = !in.r & (out.has_a | in.a);
    out.has_b = !in.r & (out.has_b | in.b);
    out.o = out.has_a & out.has_b & !is_done;
    is_done = out.has_a & out.has_b;
    out.sum = (out.sum + in.add * in.x + in.y) * !(in.clear & in.r);
    out.wraps = in.count & (out.total == 255);
    out.total += in.count;
    out.is_odd = out.sum & 1;
    out.is_zero = out.total == 0;
}
