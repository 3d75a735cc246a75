#include "schedules/quality/source_lines.h"

#include <algorithm>

namespace retick::quality {

SourceLines::SourceLines(std::string_view text) : text_(text), starts_{0} {
    for (std::size_t at = 1; at < text.size(); ++at) {
        if (text[at - 1] == '\n') {
            starts_.push_back(at);
        }
    }
}

Place SourceLines::placeOf(std::size_t offset) const {
    const auto next = std::upper_bound(starts_.begin(), starts_.end(), offset);
    return {static_cast<std::uint32_t>(next - starts_.begin()),
            static_cast<std::uint32_t>(offset - next[-1] + 1)};
}

std::string_view SourceLines::line(std::uint32_t number) const {
    const std::size_t start = starts_.at(number - 1);
    const std::string_view line =
        text_.substr(start, (number < count() ? starts_[number] : text_.size()) - start);
    return line.substr(0, line.find_last_not_of("\r\n") + 1);
}

}  // namespace retick::quality
