#include "traces/json_usual_tick.h"

#include <cstring>

#include "traces/literal.h"

namespace retick {
namespace {

template <std::size_t Size>
bool take(const char*& next, const char (&word)[Size]) {
    const bool isThere = std::memcmp(next, word, Size - 1) == 0;
    next += isThere ? Size - 1 : 0;
    return isThere;
}

/// Many libraries put one blank behind a colon or a comma.
const char* skipBlank(const char* next) {
    return next + (*next == ' ' ? 1 : 0);
}

}  // namespace

void UsualJsonTick::begin(std::string_view text, Row row, std::uint32_t line) {
    text_ = text;
    row_ = row;
    line_ = line;
    touched_.clear();
}

inline const char* UsualJsonTick::readValue(const char* next, Column& column) const {
    if (const bool isTrue = take(next, "true"); isTrue || take(next, "false")) {
        column.type().base == Base::Bool ? column.setBool(row_, isTrue)
                                         : column.setPresent(row_, isTrue);
        return next;
    }
    std::int64_t small = 0;
    const char* const end = scanSmallInteger(next, small);
    if (end != nullptr && (*end == '.' || *end == 'e')) {
        return scanWord(next, text_.data() + text_.size(), column, row_);
    }
    column.setInteger(row_, small);
    return end;
}

const char* UsualJsonTick::readMembers(const char* next, Side side) {
    if (take(next, "{}")) {
        return next;
    }
    if (*next++ != '{') {
        return nullptr;
    }
    const NameTable& names = names_[static_cast<std::size_t>(side)];
    while (*next == '"') {
        const char* const key = next + 1;
        next = endOfPlainText(key);
        Column* const column = names.findPadded({key, next});
        if (!take(next, "\":") || column == nullptr || column == &passedOver_ ||
            column->kind(row_) != Kind::Absent) {
            return nullptr;
        }
        touched_.push_back(column);
        column->setPlace(row_, {line_, static_cast<std::uint32_t>(key - text_.data())});
        next = readValue(skipBlank(next), *column);
        if (next == nullptr || *next != ',') {
            return next != nullptr && *next == '}' ? next + 1 : nullptr;
        }
        next = skipBlank(next + 1);
    }
    return nullptr;
}

bool UsualJsonTick::endsAt(const char* next) {
    if (next == text_.data() + text_.size()) {
        return true;
    }
    for (Column* column : touched_) {
        column->setPresent(row_, false);
    }
    return false;
}

bool UsualJsonTick::readObject(std::string_view text, Row row, std::uint32_t line) {
    begin(text, row, line);
    return endsAt(readMembers(text.data(), Side::Output));
}

std::optional<JsonLine> UsualJsonTick::readLine(std::string_view text, Row row,
                                                std::uint32_t line) {
    begin(text, row, line);
    JsonLine result;
    const char* next = text.data();
    next = take(next, R"({"in":)") ? readMembers(skipBlank(next), Side::Input) : nullptr;
    if (next != nullptr && *next == ',') {
        next = skipBlank(next + 1);
        result.outputsColumn = static_cast<std::uint32_t>(next - text.data() + 1);
        next = take(next, R"("out":)") ? readMembers(skipBlank(next), Side::Output) : nullptr;
    }
    return endsAt(next != nullptr && *next == '}' ? next + 1 : nullptr) ? std::optional(result)
                                                                        : std::nullopt;
}

}  // namespace retick
