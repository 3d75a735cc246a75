// What Verilator makes of each token of a design.
#pragma once

#include <memory>
#include <set>
#include <string_view>
#include <vector>

#include "components/native/instrumentation.h"
#include "components/verilog/tokens.h"
#include "components/verilog/verilator.h"

namespace retick::verilog {

/// What the elaborated design has at a token. Constants, generate conditions, unused modules and
/// inactive `ifdef branches leave no variable behind.
struct Meaning {
    bool isInDesign = false;
    bool isVariable = false;
    bool isCall = false;
    bool isContinuousAssignment = false;
    bool isComparison = false;
};

struct SurveyedFile {
    std::shared_ptr<const SourceText> source;
    std::vector<Token> tokens;
    /// One for each token. A function that also computes constants has none of any.
    std::vector<Meaning> meanings;
};

struct Survey {
    std::vector<SurveyedFile> files;
    /// The macros that stand for one operand, whatever is around them.
    std::set<std::string_view> closedMacros;
};

/// `verilator` must read the instrumentation's copies, which this overwrites.
Survey surveyOf(const std::vector<std::filesystem::path>& files, Instrumentation& instrumentation,
                Verilator& verilator);

}  // namespace retick::verilog
