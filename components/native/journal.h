// The calls that a worker got in one trace, so that it can make them again alone, under gdb.
#pragma once

#include <string>
#include <vector>

#include "components/native/native_model.h"

namespace retick {

class Journal {
public:
    Journal(std::string setup, std::size_t recordSize)
        : setup_(std::move(setup)), recordSize_(recordSize) {}

    void replaceSetup(std::string setup) { setup_ = std::move(setup); }
    /// Keeps the request that is about to be made.
    void add(Worker& worker, std::size_t count);
    /// For a call that returned after fewer ticks.
    void cutLast(std::size_t count);

    Tick ticks() const { return ticks_; }
    /// The file that a worker reads. Its last call is of `tick` alone.
    std::string through(Tick tick) const;

private:
    struct Call {
        std::size_t count;
        std::string records;
        std::string texts;
    };

    std::string setup_;
    std::size_t recordSize_;
    std::vector<Call> calls_;
    Tick ticks_ = 0;
};

/// Runs the program on a journal's file under gdb, and stops within its last call.
std::vector<std::string> gdbCommandFor(const NativeProgram& program, const std::string& journal,
                                       const LinkContext& context);

}  // namespace retick
