#include "components/reaction/effects.h"

#include <array>

namespace retick::reaction {
namespace {

constexpr std::size_t kMostNotes = std::size_t{1} << 20;
/// A path with more instructions, or more inputs, than this is not written down.
constexpr std::size_t kLongestPath = 4096;
/// Sorted code passes over absent inputs, and so beats a cache that must look at more than these.
constexpr std::size_t kMostAbsentIfSorted = 256;

/// The instruction that leaves unless a comparison of integers gives `holds`.
Instruction exitUnless(const Instruction& comparison, bool holds, Id exit) {
    const auto [opcode, result, left, right] = comparison;
    if (opcode == Opcode::Equal || opcode == Opcode::NotEqual) {
        const bool wasEqual = holds == (opcode == Opcode::Equal);
        return {wasEqual ? Opcode::ExitIfNotEqual : Opcode::ExitIfEqual, left, right, exit};
    }
    const Opcode order =
        holds == (opcode == Opcode::Less) ? Opcode::ExitIfLessEqual : Opcode::ExitIfLess;
    return holds ? Instruction{order, right, left, exit} : Instruction{order, left, right, exit};
}

}  // namespace

std::size_t Effects::eventNumber(const Watch& what) const {
    if (what.event == Watch::Event::Starts) {
        return what.statement;
    }
    const std::size_t trigger = plan_.nodes[what.statement].firstTrigger + what.delay;
    return plan_.nodes.size() + 2 * trigger + (what.event == Watch::Event::Holds ? 1 : 0);
}

std::vector<Id> Effects::count(const std::vector<Watch>& watches) {
    counters_.assign(plan_.nodes.size() + 2 * plan_.triggers.size(), kNone);
    std::vector<Id> numbers;
    numbers.reserve(watches.size());
    for (const Watch& watch : watches) {
        Id& counter = counters_.at(eventNumber(watch));
        if (counter == kNone) {
            counter = store_.counters.size();
            store_.counters.push_back(0);
        }
        numbers.push_back(counter);
    }
    return numbers;
}

void Effects::begin(Row row, const std::uint64_t* inputs, std::uint64_t* outputs,
                    std::span<const std::uint8_t> known, bool writesPath,
                    std::vector<Note>* notes) {
    row_ = row;
    inputs_ = inputs;
    outputs_ = outputs;
    known_ = known;
    writesPath_ = writesPath;
    notes_ = notes;
    isWatched_ = notes != nullptr || !counters_.empty();
    absent_ = 0;
    path_.tests.clear();
    path_.inputs.clear();
    path_.code.clear();
}

void Effects::write(const Instruction* code, std::size_t size) {
    path_.code.insert(path_.code.end(), code, code + size);
    writesPath_ = path_.code.size() < kLongestPath;
}

void Effects::writeInput(Id input) {
    path_.inputs.push_back(input);
    absent_ += bitAt(inputs_, input) ? 0 : 1;
    writesPath_ =
        path_.inputs.size() < kLongestPath && (!plan_.sorted || absent_ <= kMostAbsentIfSorted);
}

void Effects::set(Register where, bool value) {
    const std::array<Instruction, 2> code{{{Opcode::Move, where, value ? kOne : kZero}}};
    run(code.data(), 1);
}

bool Effects::followTest(const Action& action, bool holds) {
    if (!known_.empty()) {
        holds = known_.front() != 0;
        known_ = known_.subspan(1);
    }
    if (writesPath_) {
        writeTest(action, holds);
    }
    return holds;
}

void Effects::writeTest(const Action& action, bool holds) {
    Instruction comparison{Opcode::NotEqual, 0, action.result, kZero};
    if (action.size != 0 && !action.skips) {
        const Instruction& last = path_.code.back();
        if (last.a == action.result && last.opcode >= Opcode::Equal &&
            last.opcode <= Opcode::LessEqual) {
            comparison = last;
            path_.code.pop_back();
        }
    }
    const Instruction exit = exitUnless(comparison, holds, path_.tests.size());
    write(&exit, 1);
    path_.tests.push_back({static_cast<std::uint32_t>(path_.code.size()), holds});
}

void Effects::note(const Watch& what) {
    if (notes_ != nullptr && notes_->size() < kMostNotes) {
        notes_->push_back({what, thread_});
    }
    if (const Id counter = counters_.empty() ? kNone : counters_[eventNumber(what)];
        counter != kNone) {
        const std::array<Instruction, 2> code{{{Opcode::Count, counter}}};
        run(code.data(), 1);
    }
}

}  // namespace retick::reaction
