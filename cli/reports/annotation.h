// Failures as GitHub Actions shows them beside the source.
#pragma once

#include <string>

#include "schedules/results/results.h"

namespace retick {

bool isInGithubActions();
/// An `::error` workflow command on one line.
std::string githubAnnotation(const CaseResult& result);

}  // namespace retick
