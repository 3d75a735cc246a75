// Runs Verilator, and compiles what it writes. No make is involved.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "components/native/instrumentation.h"
#include "components/verilog/syntax_tree.h"
#include "components/verilog/verilog_settings.h"

namespace retick::verilog {

class Verilator {
public:
    /// The C++ goes to `folder`.
    Verilator(Builder& builder, const VerilogSettings& settings, std::filesystem::path folder);

    Node describe(const std::vector<std::string>& moreFlags = {});
    /// Translates the design into the class Vtop, and tells the text of its header.
    std::string translate();
    /// The user's files that the translation was made of.
    const std::vector<std::filesystem::path>& ownFiles() const { return ownFiles_; }
    /// From now on, the instrumentation's copies stand for those files.
    void readCopies(const Instrumentation& instrumentation);
    /// Makes the build's worker of the translation and a testbench.
    void compile(const std::string& testbench);

private:
    std::string run(const std::vector<std::string>& mode);
    void dependOnInputs();
    bool isOwn(const std::filesystem::path& file) const;
    std::filesystem::path runtimeObject(const std::string& name);

    Builder& builder_;
    const VerilogSettings& settings_;
    std::filesystem::path folder_;
    std::vector<std::filesystem::path> sources_;
    std::vector<std::filesystem::path> ownFiles_;
    std::vector<std::string> flags_;
    Compiler compiler_;
    std::string version_;
    /// Verilator's own headers and run-time sources.
    std::filesystem::path include_;
};

}  // namespace retick::verilog
