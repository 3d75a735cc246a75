#include "traces/eso_line.h"

#include <cstring>
#include <utility>

#include "traces/format.h"
#include "traces/literal.h"

namespace retick {
namespace {

constexpr std::size_t kShortLine = 48;

}  // namespace

EsoLine::EsoLine(std::string heading)
    : heading_(std::move(heading)), headingSize_(heading_.size()) {
    heading_.resize(kShortText);
}

void EsoLine::add(const std::string& name, const Column& column) {
    items_.push_back({&column, name + std::string(1 + kShortText, ' '), name.size() + 1});
    awake_.add(&column);
    room_ += name.size() + kMaxWordText + 3;
    if (items_.size() > kShortLine) {
        return;
    }
    const bool isFlag =
        column.type() == Type::signal(Base::Pure) || column.type() == Type::variable(Base::Bool);
    if (isFlag && !pieces_.empty() && pieces_.back().run &&
        pieces_.back().run->take(name, column)) {
        ++pieces_.back().count;
        return;
    }
    auto run = isFlag ? std::make_unique<Run>(Run{.isBoolean = column.type().isVariable}) : nullptr;
    pieces_.push_back(
        {run && run->take(name, column) ? std::move(run) : nullptr, items_.size() - 1});
}

bool EsoLine::Run::take(const std::string& name, const Column& column) {
    const std::array<std::string, 2> spellings{isBoolean ? name + "(false) " : "",
                                               isBoolean ? name + "(true) " : name + " "};
    const std::size_t longest =
        isBoolean ? sizes.front() + spellings[0].size() : sizes.back() + spellings[1].size();
    if (count == kFlagsInRun || isBoolean != column.type().isVariable || longest > kRunText) {
        return false;
    }
    for (std::size_t flags = 0; flags < texts.size(); ++flags) {
        const std::string& spelling = spellings[flags >> count & 1];
        sizes[flags] += spelling.copy(texts[flags].data() + sizes[flags], spelling.size());
    }
    // The places that are left repeat it, and change no text.
    std::fill(columns.begin() + static_cast<std::ptrdiff_t>(count++), columns.end(), &column);
    return true;
}

/// Null if a cell is not as its type has it.
inline char* EsoLine::Run::write(char* out, Row row) const {
    constexpr auto kPure = static_cast<std::size_t>(Kind::Pure);
    static_assert(kPure == 2);
    std::size_t flags = 0;
    std::size_t oddities = 0;
    if (isBoolean) {
#pragma GCC unroll 4
        for (std::size_t flag = 0; flag < kFlagsInRun; ++flag) {
            oddities |= static_cast<std::size_t>(columns[flag]->kind(row)) ^
                        static_cast<std::size_t>(Kind::Bool);
            flags |= static_cast<std::size_t>(columns[flag]->word(row) != 0) << flag;
        }
    } else {
#pragma GCC unroll 4
        for (std::size_t flag = 0; flag < kFlagsInRun; ++flag) {
            oddities |= static_cast<std::size_t>(columns[flag]->kind(row));
            flags |= static_cast<std::size_t>(columns[flag]->kind(row)) << flag;
        }
        oddities &= ~kPure;
        flags /= kPure;
    }
    if (oddities != 0) {
        return nullptr;
    }
    std::memcpy(out, texts[flags].data(), kRunText);
    return out + sizes[flags];
}

[[gnu::always_inline]] inline char* EsoLine::writeItem(ByteSink& sink, char* out, const Item& item,
                                                       Row row, std::size_t& longBytes) {
    const Kind kind = item.column->kind(row);
    const std::size_t size = item.size;
    if (size <= kShortText) {
        std::memcpy(out, item.text.data(), kShortText);
    } else if (kind != Kind::Absent) {
        std::memcpy(out, item.text.data(), size);
    }
    if (hasWord(kind)) {
        out[size - 1] = '(';
        return std::copy_n(") ", 2, formatWord(out + size, kind, item.column->word(row)));
    }
    if (kind == Kind::Any || hasBytes(kind)) [[unlikely]] {
        literal_ = "(";
        appendLiteral(literal_, item.column->value(row));
        requireWritableTick(longBytes += literal_.size());
        sink.commit(out + size - 1);
        sink.write(literal_);
        return std::copy_n(") ", 2, sink.reserve(room_));
    }
    // Presence is hard to predict, so it moves the pointer and takes no branch.
    return out + (size & (0 - static_cast<std::size_t>(kind != Kind::Absent)));
}

/// Each item has a blank behind it, and the last blank becomes the line break.
void EsoLine::write(ByteSink& sink, Row row, std::size_t& longBytes) {
    const std::size_t oldLongBytes = longBytes;
    char* const first = sink.reserve(room_);
    std::memcpy(first, heading_.data(), kShortText);
    char* out = first + headingSize_;
    if (items_.size() > kShortLine) {
        for (const std::uint32_t number : awake_.items()) {
            if (const Item& item = items_[number]; item.column->kind(row) != Kind::Absent) {
                out = writeItem(sink, out, item, row, longBytes);
            }
        }
    } else {
        for (const Piece& piece : pieces_) {
            if (char* const next = piece.run ? piece.run->write(out, row) : nullptr) {
                out = next;
                continue;
            }
            for (const Item& item : std::span(items_).subspan(piece.first, piece.count)) {
                out = writeItem(sink, out, item, row, longBytes);
            }
        }
    }
    if (out != first || longBytes != oldLongBytes) {
        out[-1] = '\n';
    }
    sink.commit(out);
}

}  // namespace retick
