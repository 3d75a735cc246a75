#include "components/process/log_buffer.h"

#include <fmt/format.h>

#include <algorithm>

namespace retick {
namespace {

constexpr std::size_t kStartSize = 2048;
constexpr std::size_t kEndSize = 4096;

}  // namespace

void LogBuffer::append(std::string_view text) {
    total_ += text.size();
    const std::size_t fitting = std::min(text.size(), kStartSize - start_.size());
    start_ += text.substr(0, fitting);
    end_ += text.substr(fitting);
    if (end_.size() > 2 * kEndSize) {
        end_.erase(0, end_.size() - kEndSize);
    }
}

std::string LogBuffer::text() const {
    if (total_ <= kStartSize + kEndSize) {
        return start_ + end_;
    }
    // Both cuts fall between lines where there are any.
    std::string_view start = start_;
    start = start.substr(0, start.rfind('\n'));
    std::string_view end = std::string_view(end_).substr(end_.size() - kEndSize);
    if (const std::size_t cut = end.find('\n'); cut < kEndSize / 2) {
        end.remove_prefix(cut + 1);
    }
    return fmt::format("{}\n[{} bytes left out]\n{}", start, total_ - start.size() - end.size(),
                       end);
}

}  // namespace retick
