// Reads KTrace. ktrace_reader.cpp has its grammar.
#pragma once

#include <deque>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "traces/ktrace/ktrace_lexer.h"
#include "traces/ktrace/ktrace_variable.h"
#include "traces/name_table.h"
#include "traces/table/port_table.h"

namespace retick {

class KtraceReader final : public FileReader {
public:
    KtraceReader(ByteSource source, TraceTarget& target, const ReadOptions& options)
        : lexer_(std::move(source)), target_(target), wanted_(options.side) {}

    bool nextTrace() override;
    bool readTick(Row row) override;
    bool listsWhatIsPresent() const override { return false; }
    bool statesExpectations() const override { return hasOutputs_ && wanted_ != Side::Input; }
    Place tickPlace() const override { return tickPlace_; }
    std::uint64_t offset() const override { return end_; }
    Mark traceStart() const override { return traceStart_; }
    std::uint64_t appendOffset() const override { return appendOffset_; }
    std::optional<std::string> amendTick(std::string_view text,
                                         std::span<const Correction> corrections) override;

private:
    struct Binding {
        KtraceVariable* variable;
        Column* column;
        /// Null unless it is a signal in this trace.
        KtraceVariable* signalValue = nullptr;
    };

    /// The inputs, or the outputs.
    struct Names {
        Side side;
        std::deque<KtraceVariable> variables{};
        NameTable byName{};
        std::vector<Binding> bindings{};
        /// Those that do not rest. A signal rests while it stays absent.
        std::vector<Binding> stirring{};

        void stir(KtraceVariable& variable) {
            if (variable.isResting) [[unlikely]] {
                variable.isResting = false;
                stirring.push_back(bindings[*variable.binding]);
            }
        }
    };

    bool readPragmas();
    void forgetValues();
    void readAssignments(Names& names, Row row);
    void readPlainAssignments(Names& names);
    void readAssignment(Names& names, KtraceVariable& variable, Place place);
    void readElement(Names& names, KtraceVariable& variable);
    KtraceVariable& variableOf(Names& names, std::string_view name);
    bool isSignal(const Names& names, std::string_view name) const;
    void bind(Names& names, KtraceVariable& variable, Place place, Row row);
    void store(Names& names, Row row) const;
    Error error(Place place, std::string message) const {
        return lexer_.cursor().source().error(place, 1, std::move(message));
    }

    KtraceLexer lexer_;
    TraceTarget& target_;
    Side wanted_;
    std::optional<PortTable> ports_;
    Names inputs_{Side::Input};
    Names outputs_{Side::Output};
    /// What the trace's pragma lists, if it has one.
    std::optional<std::set<std::string>> signals_;
    std::vector<KtraceVariable*> unsettled_;

    bool isAtFirstTick_ = true;
    bool isInTick_ = false;
    bool hasOutputs_ = false;
    Mark traceStart_;
    Place tickPlace_;
    std::uint64_t end_ = 0;
    std::uint64_t appendOffset_ = UINT64_MAX;
    /// In the last tick: where it starts, where a new output would go, and whether it has `=>`.
    std::uint64_t tickStart_ = 0;
    std::uint64_t assignmentsEnd_ = 0;
    bool hasArrow_ = false;
    /// How many more elements its indexes may reach.
    std::size_t elementBudget_ = 0;
};

}  // namespace retick
