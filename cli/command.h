// What a command provides. Options are data, so that the parser, the manual page and the shell's
// completion all come from one place.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "schedules/suite/suite.h"

namespace retick {

struct Option {
    /// "-j,--jobs", or a name in capitals for an argument without dashes.
    std::string names;
    /// What its value is called, such as "FILE". Empty for a flag and for an argument.
    std::string valueName;
    std::string help;
    /// Where the value goes. A list takes each time that the option is given.
    std::variant<bool*, std::string*, std::optional<std::uint64_t>*, std::optional<double>*,
                 std::vector<std::string>*>
        target;
    bool isRequired = false;
};

class CliCommand {
public:
    virtual ~CliCommand() = default;

    /// They point into this object.
    virtual std::vector<Option> options() = 0;
    /// Tells the exit code. An Error that it throws is printed, and gives 2.
    virtual int run() = 0;
};

struct CommandKind {
    const char* name;
    const char* summary;
    /// One or more command lines for `--help`.
    const char* example;
    std::unique_ptr<CliCommand> (*make)();
};

template <typename Concrete>
std::unique_ptr<CliCommand> makeCommand() {
    return std::make_unique<Concrete>();
}

/// Every command, from the table in commands.cpp.
std::vector<const CommandKind*> commandKinds();

/// The arguments that give the command's options the values that they have now.
std::vector<std::string> commandLine(const std::string& name, const std::vector<Option>& options,
                                     const std::vector<Option>& leftOut = {});

/// The options that apply wherever a model runs.
class ModelOptions {
public:
    /// Puts them behind a command's own.
    std::vector<Option> after(std::vector<Option> own);
    /// Throws Error on wrong usage. Its abort is the one that Ctrl-C requests.
    RunOptions get() const;

private:
    RunOptions options_;
    std::string command_;
};

}  // namespace retick
