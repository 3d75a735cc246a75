/* What users write by hand: c_harness VECTORS checks, and c_harness INPUTS VECTORS records. */
#include <stdio.h>

#include "mixer.c"

static void apply(const int* v) {
    in.a = v[0], in.b = v[1], in.r = v[2], in.add = v[3];
    in.count = v[4], in.clear = v[5], in.x = v[6], in.y = v[7];
    step();
}

static int check(FILE* vectors) {
    int v[16];
    long ticks = 0;
    while (fscanf(vectors, "%d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d", v, v + 1, v + 2,
                  v + 3, v + 4, v + 5, v + 6, v + 7, v + 8, v + 9, v + 10, v + 11, v + 12, v + 13,
                  v + 14, v + 15) == 16) {
        apply(v);
        if (out.o != v[8] || out.has_a != v[9] || out.has_b != v[10] || out.wraps != v[11] ||
            out.is_odd != v[12] || out.is_zero != v[13] || out.sum != v[14] || out.total != v[15]) {
            return 1;
        }
        ++ticks;
    }
    printf("%ld\n", ticks);
    return 0;
}

static int record(FILE* inputs, FILE* vectors) {
    int v[8];
    while (fscanf(inputs, "%d %d %d %d %d %d %d %d", v, v + 1, v + 2, v + 3, v + 4, v + 5, v + 6,
                  v + 7) == 8) {
        apply(v);
        fprintf(vectors, "%d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d\n", v[0], v[1], v[2],
                v[3], v[4], v[5], v[6], v[7], out.o, out.has_a, out.has_b, out.wraps, out.is_odd,
                out.is_zero, out.sum, out.total);
    }
    return fclose(vectors);
}

int main(int count, char** names) {
    FILE* first = fopen(names[1], "r");
    return count == 2 ? check(first) : record(first, fopen(names[2], "w"));
}
