#include "traces/table/text_cursor.h"

#include <fmt/format.h>

namespace retick {

TextCursor::TextCursor(ByteSource source)
    : source_(std::move(source)), at_(source_.begin()), limit_(at_) {}

bool TextCursor::extend() {
    source_.consume(at_);
    const auto ahead = static_cast<std::size_t>(limit_ - at_);
    std::size_t searched = ahead;
    std::size_t lastBreak = std::string_view::npos;
    while ((lastBreak = source_.window().substr(searched).rfind('\n')) == std::string_view::npos) {
        searched = source_.window().size();
        if (!source_.fill()) {
            break;
        }
        at_ = source_.begin();
        limit_ = at_ + ahead;
    }
    at_ = source_.begin();
    limit_ = lastBreak == std::string_view::npos ? source_.end() : at_ + searched + lastBreak + 1;
    return limit_ != at_ + ahead;
}

std::string_view TextCursor::restOfLine() const {
    const std::string_view ahead(at_, limit_);
    return ahead.substr(0, ahead.find('\n'));
}

std::string quoteForMessage(std::string_view text) {
    constexpr std::size_t kLongest = 60;
    return fmt::format("'{}{}'", text.substr(0, kLongest), text.size() > kLongest ? "..." : "");
}

}  // namespace retick
