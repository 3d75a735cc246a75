// Runs Verilator, and compiles what it writes. No make is involved.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "components/verilog/syntax_tree.h"
#include "components/verilog/verilog_settings.h"

namespace retick::verilog {

class Verilator {
public:
    /// The C++ goes to `folder`.
    Verilator(Builder& builder, const VerilogSettings& settings, std::filesystem::path folder);

    /// The design's sources with all macros and includes filled in.
    std::string preprocess();
    /// From now on, this file stands for all sources.
    void replaceSources(const std::filesystem::path& file) { sources_ = {file}; }
    Node describe(const std::vector<std::string>& moreFlags = {});
    /// Translates the design into the class Vtop, and tells the text of its header.
    std::string translate();
    /// Makes the build's worker of the translation and a testbench.
    void compile(const std::string& testbench);

private:
    std::string run(const std::vector<std::string>& mode);
    void dependOnInputs();
    std::filesystem::path runtimeObject(const std::string& name);

    Builder& builder_;
    const VerilogSettings& settings_;
    std::filesystem::path folder_;
    std::vector<std::filesystem::path> sources_;
    std::string version_;
    /// Verilator's own headers and run-time sources.
    std::filesystem::path include_;
};

}  // namespace retick::verilog
