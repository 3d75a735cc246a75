// A tool that searches for a file lists only the one that it found. The build also rests on there
// being none in the places where it looked before.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "components/native/builder.h"

namespace retick {

using Paths = std::vector<std::filesystem::path>;

/// Depends on the files, and on those that would hide one by appearing in a searched folder: under
/// its name, or under its stem with one of `extensions`.
void dependOnFound(Builder& builder, const Paths& files, const Paths& searched,
                   const std::vector<std::string>& extensions = {});
/// The same for the files of a compilation, with what their text makes the compiler look for.
void dependOnHeaders(Builder& builder, const Paths& files, const Paths& searched);
/// The same for the files in the rule that a linker's `command` wrote.
void dependOnLibraries(Builder& builder, const std::filesystem::path& rule,
                       const std::vector<std::string>& command);

/// Asks a compiler with its flags, once in a build, where it looks for headers.
Paths headerFolders(Builder& builder, const std::vector<std::string>& command, bool asCpp);
/// What makes that compiler write the files that it reads into `rule`, as it has found them.
std::vector<std::string> ruleFlags(Builder& builder, const std::vector<std::string>& command,
                                   bool asCpp, const std::filesystem::path& rule);
/// The prerequisites of the first rule. A blank, `#` or `$` in a name is escaped as for make.
Paths prerequisitesOf(std::string_view rule);
/// The words of a file that holds more options, on which the build then depends.
std::vector<std::string> optionsIn(Builder& builder, const std::filesystem::path& file);

}  // namespace retick
