// All that control learns from outside in a tick, and all that it does there.
//
// Control depends only on its own state, on the inputs that it asks for and on the results of its
// tests on data. So a tick can be written down as a Path, and repeated without control.
#pragma once

#include <span>
#include <vector>

#include "components/reaction/bits.h"
#include "components/reaction/model.h"
#include "components/reaction/store.h"

namespace retick::reaction {

/// One way through a tick.
struct Path {
    struct Test {
        /// Where the code behind it starts.
        std::uint32_t codeEnd;
        bool holds;
    };
    /// The inputs that were asked for.
    std::vector<Id> inputs;
    /// The tests on data. The code leaves by the exit of a test's number if that turns out
    /// otherwise.
    std::vector<Test> tests;
    std::vector<Instruction> code;
};

/// Something that happened in a tick.
struct Note {
    Watch what;
    /// In a prioritized program, the thread that did it. For a Fork, `what.delay` is the child.
    Id thread;
};

class Effects {
public:
    Effects(const Plan& plan, Store& store, Patience patience)
        : plan_(plan), store_(store), patience_(patience) {}

    /// Makes the counters, and tells which one stands for each watch.
    std::vector<Id> count(const std::vector<Watch>& watches);

    /// Starts a tick. The code up to each test of `known` has run already, and gave that result.
    void begin(Row row, const std::uint64_t* inputs, std::uint64_t* outputs,
               std::span<const std::uint8_t> known, bool writesPath, std::vector<Note>* notes);
    /// That of the last tick, or null if it was not written down.
    const Path* path() const { return writesPath_ ? &path_ : nullptr; }

    bool writesPath() const { return writesPath_; }
    /// Adds an input to those on which the path depends.
    void writeInput(Id input);

    /// Gives each input signal that is present.
    template <typename Visit>
    void forEachGiven(const Visit& visit) const {
        forEachBit({inputs_, (plan_.inputs.size() + 63) / 64},
                   [&](Id input) { visit(plan_.inputs[input]); });
    }
    void report(Id output) { outputs_[output / 64] |= bitOf(output); }
    void perform(const Action& action) {
        if (action.size != 0) {
            run(&plan_.code[action.first], action.size);
        }
    }
    void set(Register where, bool value);
    /// Performs the action, and tells whether its result holds.
    bool test(const Action& action) {
        // The commonest test is not worth a call.
        if (const Instruction& only = plan_.code[action.first];
            action.size == 1 && only.opcode == Opcode::Equal && !writesPath_ && !isCatchingUp()) {
            return store_.words[only.b] == store_.words[only.c];
        }
        perform(action);
        const bool holds = store_.words[action.result] != 0;
        return writesPath_ || isCatchingUp() ? followTest(action, holds) : holds;
    }

    void noteStart(Id statement, Id detail = 0) {
        if (isWatched_) {
            note({statement, Watch::Event::Starts, detail});
        }
    }
    void noteTest(Id statement, std::uint32_t delay, bool holds) {
        if (isWatched_) {
            note({statement, holds ? Watch::Event::Holds : Watch::Event::Fails, delay});
        }
    }
    /// Whether these two have anything to do in this tick.
    bool isWatched() const { return isWatched_; }
    void setThread(Id thread) { thread_ = thread; }

    /// Whether the data is ahead of control, which is still catching up with `known`.
    bool isCatchingUp() const { return !known_.empty(); }
    const Store& store() const { return store_; }
    Patience& patience() { return patience_; }

private:
    void run(const Instruction* code, std::size_t size) {
        if (writesPath_) {
            write(code, size);
        }
        if (known_.empty()) {
            store_.execute(code, row_);
        }
    }
    void write(const Instruction* code, std::size_t size);
    bool followTest(const Action& action, bool holds);
    void writeTest(const Action& action, bool holds);
    void note(const Watch& what);
    std::size_t eventNumber(const Watch& what) const;

    const Plan& plan_;
    Store& store_;
    Patience patience_;
    Row row_ = 0;
    const std::uint64_t* inputs_ = nullptr;
    std::uint64_t* outputs_ = nullptr;
    std::span<const std::uint8_t> known_;
    bool writesPath_ = false;
    Path path_;
    /// How many of the path's inputs are absent.
    std::size_t absent_ = 0;
    bool isWatched_ = false;
    Id thread_ = 0;
    std::vector<Note>* notes_ = nullptr;
    /// The counter of each event, or kNone. Empty if nothing is counted.
    std::vector<Id> counters_;
};

}  // namespace retick::reaction
