// Guesses, for `retick init`, which files of a folder are the models and what runs them.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "schedules/suite/suite.h"

namespace retick {

struct ModelGuess {
    std::set<std::string> extensions;
    /// The simulator's link, as JSON.
    std::string link{};
    /// What the user still has to do, a line each.
    std::vector<std::string> notes{};
};

/// The extension and the command of `run`, where it has them, are taken as given.
ModelGuess guessModels(const std::filesystem::path& folder, const RunOptions& run);

}  // namespace retick
