// What users write by hand: a Verilator testbench that reads its vectors with fscanf. With a second
// argument it reads them all first, and prints the CPU seconds that the design alone then takes.
#include <array>
#include <cstdio>
#include <ctime>
#include <vector>

#include "Vmixer.h"

namespace {

using Vector = std::array<int, 16>;

bool read(std::FILE* file, Vector& v) {
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): fscanf is the baseline.
    return std::fscanf(file, "%d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d", &v[0], &v[1], &v[2],
                       &v[3], &v[4], &v[5], &v[6], &v[7], &v[8], &v[9], &v[10], &v[11], &v[12],
                       &v[13], &v[14], &v[15]) == 16;
}

bool passes(Vmixer& top, const Vector& v) {
    top.a = v[0], top.b = v[1], top.r = v[2], top.add = v[3];
    top.count = v[4], top.clear = v[5], top.x = v[6], top.y = v[7];
    top.clk = 0;
    top.eval();
    const bool matches = top.o == v[8] && top.has_a == v[9] && top.has_b == v[10] &&
                         top.wraps == v[11] && top.is_odd == v[12] && top.is_zero == v[13] &&
                         top.sum == v[14] && top.total == v[15];
    top.clk = 1;
    top.eval();
    return matches;
}

}  // namespace

int main(int count, char** arguments) {
    Vmixer top;
    std::FILE* file = std::fopen(arguments[1], "r");
    std::vector<Vector> kept;
    long ticks = 0;
    for (Vector vector{}; read(file, vector); ++ticks) {
        if (count > 2) {
            kept.push_back(vector);
        } else if (!passes(top, vector)) {
            return 1;
        }
    }
    const std::clock_t start = std::clock();
    for (const Vector& vector : kept) {
        if (!passes(top, vector)) {
            return 1;
        }
    }
    std::printf("%ld %f\n", ticks, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
}
