// Holds a model's results against the schedule's `expect`.
#pragma once

#include <span>

#include "schedules/suite/suite.h"

namespace retick {

/// The entries that are about this implementation of the model.
std::vector<const Expectation*> expectationsOf(const ModelEntry& entry, std::size_t implementation);

/// Turns the results of one implementation that ended as expected into `xfail`, and an entry that
/// none of them met into a `fail`. `isPartial` tells that some of its cases did not run.
void applyExpectations(const std::vector<const Expectation*>& expectations,
                       std::span<CaseResult> results, bool isPartial);

}  // namespace retick
