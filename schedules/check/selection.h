// Narrows a suite to the cases that the user asked for.
#pragma once

#include <string>
#include <vector>

#include "schedules/check/result_json.h"
#include "schedules/suite/suite.h"

namespace retick {

/// Keeps the models that a glob matches, and of the others the trace files that one matches.
void keepMatching(Suite& suite, const std::vector<std::string>& globs);
void keepTrace(Suite& suite, std::size_t trace);
/// Keeps what failed, erred or was cut off in an earlier run, and of that what `keepMatching`
/// would. What is gone since is an error.
void keepUnsettled(Suite& suite, const StoredResult& earlier,
                   const std::vector<std::string>& globs);

}  // namespace retick
