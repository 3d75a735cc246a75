#include "components/reaction/patience.h"

#include <fmt/format.h>

#include <utility>

#include "components/mutants.h"

namespace retick::reaction {

void Patience::checkLongTick(std::uint64_t tick, const Program& program, Span where) {
    checkAbort();
    const auto now = std::chrono::steady_clock::now();
    if (std::exchange(tick_, tick) != tick) {
        start_ = now;
    } else if (now - start_ > limit_) {
        Diagnostic diagnostic =
            program.at(where, fmt::format("the tick timed out after {:g} s", limit_.count()));
        diagnostic.help = "if it needs longer, raise --timeout";
        throw EndlessTick(std::move(diagnostic));
    }
}

}  // namespace retick::reaction
