// What a child printed, in bounded memory.
#pragma once

#include <string>
#include <string_view>

namespace retick {

/// Keeps the start, where a compiler has its first error, and the end, where a crash is.
class LogBuffer {
public:
    void append(std::string_view text);
    std::string text() const;

private:
    std::string start_;
    std::string end_;
    std::size_t total_ = 0;
};

}  // namespace retick
