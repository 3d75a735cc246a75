// What a schedule says of a `verilog` link.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "components/native/compiler.h"
#include "components/simulator.h"

namespace retick::verilog {

/// Clock cycles with one port active, before tick 0.
struct ResetSequence {
    /// Empty if there is none.
    std::string port{};
    bool isActiveHigh = true;
    std::uint64_t ticks = 1;
};

struct VerilogSettings {
    VerilogSettings(const Settings& settings, const LinkContext& context);

    BuildKey key(const LinkContext& context) const;

    Settings link;
    std::string top;
    std::vector<std::filesystem::path> sources;
    /// C and C++ that the design calls through DPI.
    std::vector<std::filesystem::path> foreignSources;
    /// Where included files, and modules that no source has, are looked for.
    std::vector<std::filesystem::path> folders;
    /// For Verilator: folders, defines, parameters and the user's own flags.
    std::vector<std::string> flags;
    Timing timing;
    ResetSequence reset;
    /// Paths below the top module, which become outputs.
    std::vector<std::string> inner;
    std::filesystem::path verilator;
    Compiler compiler;
    std::filesystem::path workspace;
};

}  // namespace retick::verilog
