// Finds a variable that one parallel branch writes and another reads or writes.
#include "components/esterel/sharing.h"

#include <fmt/core.h>

#include <algorithm>

namespace retick::esterel {

void Sharing::read(const Name& variable) {
    History& history = historyOf(variable);
    if (history.lastWrite) {
        refuseIfConcurrent(variable, "read", *history.lastWrite, "written");
    }
    history.readsSince.push_back({clock_++, variable.span});
}

void Sharing::write(const Name& variable) {
    History& history = historyOf(variable);
    if (history.lastWrite) {
        refuseIfConcurrent(variable, "written", *history.lastWrite, "written");
    }
    for (const Access& read : history.readsSince) {
        refuseIfConcurrent(variable, "written", read, "read");
    }
    history.readsSince.clear();
    history.lastWrite = {clock_++, variable.span};
}

Sharing::History& Sharing::historyOf(const Name& variable) {
    histories_.resize(std::max<std::size_t>(histories_.size(), variable.index + 1));
    return histories_[variable.index];
}

void Sharing::refuseIfConcurrent(const Name& variable, std::string_view verb, const Access& earlier,
                                 std::string_view earlierVerb) const {
    const auto enclosing = std::partition_point(
        parallels_.begin(), parallels_.end(),
        [&](const OpenParallel& parallel) { return parallel.branchStart <= earlier.time; });
    if (enclosing == parallels_.end() || enclosing->start > earlier.time) {
        return;
    }
    failWithNote(
        diagnose(source_, variable.span,
                 fmt::format("shared variable: '{}' is {} here and {} in a parallel branch",
                             variable.text, verb, earlierVerb),
                 "parallel branches share values through signals"),
        diagnose(source_, earlier.span, fmt::format("it is {} here", earlierVerb)));
}

}  // namespace retick::esterel
