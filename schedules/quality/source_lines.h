// Finds lines in a source file, for many places at once.
#pragma once

#include <string_view>
#include <vector>

#include "core/diagnostic.h"

namespace retick::quality {

class SourceLines {
public:
    /// The text must outlive it.
    explicit SourceLines(std::string_view text);

    std::uint32_t count() const { return starts_.size(); }
    Place placeOf(std::size_t offset) const;
    /// Counted from 1, and without its line break.
    std::string_view line(std::uint32_t number) const;

private:
    std::string_view text_;
    std::vector<std::size_t> starts_;
};

}  // namespace retick::quality
