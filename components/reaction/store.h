// The data of a running program, and the loop that runs instructions on it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "components/reaction/host.h"
#include "components/reaction/plan.h"
#include "core/column.h"

namespace retick::reaction {

class Store {
public:
    Store(const Plan& plan, std::unique_ptr<Host> host);

    void reset();
    /// Runs up to a Return and gives kNone, or gives the number of the exit that it took. Values
    /// are reported in `row`.
    Id execute(const Instruction* code, Row row);

    /// Absent if it is unwritten.
    Value read(Operand operand) const;
    Value readArray(Operand first, std::span<const std::uint32_t> shape) const;
    void write(Register where, const Value& value);
    /// Null if the program calls no routine.
    Host* host() const { return host_.get(); }

    std::vector<std::uint64_t> words;
    std::vector<std::string> texts;
    std::vector<std::uint64_t> counters;
    /// The column of each output signal.
    std::vector<Column*> outputs;

private:
    void call(const CallSite& site);
    [[noreturn]] void fail(const Instruction& check) const;

    const Plan& plan_;
    std::unique_ptr<Host> host_;
};

}  // namespace retick::reaction
