// Moves a program's inputs and outputs between the frame and the engine.
//
// Presence goes as bits, for a batch of rows at a time; values go one tick at a time.
#pragma once

#include <optional>
#include <vector>

#include "components/reaction/store.h"
#include "core/component.h"

namespace retick::reaction {

class Ports {
public:
    static constexpr std::size_t kLongestBatch = 512;

    Ports(const Plan& plan, Store& store);
    void connect(Wiring& wiring);

    /// Begins a batch, and tells where it ends: at `end`, or at a row that breaks a relation.
    /// Throws if that is the first.
    Row open(Row first, Row end);
    /// Hands over the outputs of the rows before `end`.
    void close(Row end);

    /// A bit for each input signal, and for each output signal, in a row of the batch.
    const std::uint64_t* inputs(Row row) const { return &inputBits_[(row - first_) * inputWords_]; }
    std::uint64_t* outputs(Row row) { return &outputBits_[(row - first_) * outputWords_]; }
    std::size_t inputWords() const { return inputWords_; }
    std::size_t outputWords() const { return outputWords_; }
    Kind outputKind(std::size_t output) const { return outputKinds_[output]; }

    /// Whether the next two have anything to do.
    bool hasValues() const {
        return !wordInputs_.empty() || hasOtherInputs_ || !outputVariables_.empty();
    }
    /// Before a tick, and after it.
    void loadValues(Row row) {
        std::uint64_t* const words = store_.words.data();
        for (const WordInput& input : wordInputs_) {
            // Indexing spares a branch that random inputs would mislead.
            const std::uint64_t choices[] = {words[input.where], input.bare, input.words[row]};
            const Kind kind = input.kinds[row];
            words[input.where] =
                choices[(kind >= Kind::Pure ? 1 : 0) + (kind > Kind::Pure ? 1 : 0)];
        }
        if (hasOtherInputs_) {
            loadOthers(row);
        }
    }
    void storeVariables(Row row) {
        for (const VariablePort<Column>& output : outputVariables_) {
            storeVariable(output, row);
        }
    }

private:
    struct WordInput {
        const Column* column;
        Register where;
        /// What the bare name stands for.
        std::uint64_t bare;
        /// The column's cells during a batch.
        const Kind* kinds = nullptr;
        const std::uint64_t* words = nullptr;
    };
    template <typename Cells>
    struct VariablePort {
        Cells* column;
        Id variable;
    };

    void connectSignals(Wiring& wiring);
    void connectVariables(Wiring& wiring);
    void gatherInputBits(std::size_t count);
    void loadOthers(Row row);
    void loadText(Id id, Row row);
    void storeVariable(const VariablePort<Column>& output, Row row);
    Row firstBreach(std::size_t relation, Row first, Row end) const;
    [[noreturn]] void failRelation(std::size_t relation, Row row) const;

    const Plan& plan_;
    Store& store_;
    std::vector<Kind> outputKinds_;
    std::vector<const Column*> inputColumns_;
    AwakeList awakeInputs_;
    /// These are loaded in every tick: variables, and signals if there are few.
    std::vector<WordInput> wordInputs_;
    /// A bit for each input whose value is loaded only where it is present, and how, by its number.
    /// A text has no column there.
    std::vector<std::uint64_t> loadedIfPresent_;
    std::vector<WordInput> loads_;
    std::vector<VariablePort<const Column>> arrayInputs_;
    bool hasOtherInputs_ = false;
    std::vector<VariablePort<Column>> outputVariables_;
    /// The numbers of the inputs that each relation names.
    std::vector<std::vector<Id>> related_;

    Row first_ = 0;
    std::size_t inputWords_;
    std::size_t outputWords_;
    std::vector<std::uint64_t> inputBits_;
    std::vector<std::uint64_t> outputBits_;
    /// The outputs that any row of the batch has.
    std::vector<std::uint64_t> emitted_;
};

}  // namespace retick::reaction
