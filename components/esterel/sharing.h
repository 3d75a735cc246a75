// Finds a variable that one parallel branch writes and another reads or writes.
#pragma once

#include <optional>
#include <vector>

#include "components/esterel/syntax.h"

namespace retick::esterel {

/// Is told of each parallel and each access while a module is walked. Throws Error at a conflict.
class Sharing {
public:
    explicit Sharing(const SourceText& source) : source_(source) {}

    void openParallel() { parallels_.push_back({clock_, clock_}); }
    void nextBranch() { parallels_.back().branchStart = clock_; }
    void closeParallel() { parallels_.pop_back(); }

    void read(const Name& variable);
    void write(const Name& variable);

private:
    struct Access {
        std::size_t time;
        Span span;
    };
    /// Older accesses need not be kept: one that conflicts with a new access also makes the last
    /// write conflict with either of them.
    struct History {
        std::optional<Access> lastWrite;
        std::vector<Access> readsSince;
    };
    struct OpenParallel {
        std::size_t start;
        std::size_t branchStart;
    };

    History& historyOf(const Name& variable);
    void refuseIfConcurrent(const Name& variable, std::string_view verb, const Access& earlier,
                            std::string_view earlierVerb) const;

    const SourceText& source_;
    std::vector<History> histories_;
    std::vector<OpenParallel> parallels_;
    std::size_t clock_ = 0;
};

}  // namespace retick::esterel
