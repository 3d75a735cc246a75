#include "traces/byte_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "traces/byte_stream.h"
#include "traces/files.h"
#include "traces/limits.h"

namespace retick {
namespace {

constexpr std::size_t kReadSize = std::size_t{128} << 10;
/// Consumed bytes that stay in memory, for the excerpt of an error.
constexpr std::size_t kHistory = 4096;
constexpr std::size_t kMaxCapacity = kMaxTickSize + kHistory + kReadSize;

/// Text in ASCII has a zero in every other byte then, even with no byte order mark.
bool isUtf16(std::string_view start) {
    return start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF") ||
           (start.size() >= 4 && (start[0] == 0) != (start[1] == 0) &&
            (start[0] == 0) == (start[2] == 0) && (start[1] == 0) == (start[3] == 0));
}

}  // namespace

ByteSource::ByteSource(const std::filesystem::path& path)
    : ByteSource(path.native() == "-" ? "<stdin>" : displayPath(path).string(), fileStream(path)) {}

ByteSource::ByteSource(std::string name, std::unique_ptr<ByteStream> stream)
    : name_(std::move(name)),
      stream_(std::move(stream)),
      capacity_(std::min<std::uint64_t>(stream_->remaining(), kReadSize) + 1) {
    buffer_ = std::make_unique_for_overwrite<char[]>(capacity_ + kPadding);
    begin_ = end_ = buffer_.get();
    start();
}

ByteSource ByteSource::fromText(std::string name, std::string text) {
    return {std::move(name), textStream(std::move(text))};
}

ByteSource::ByteSource(ByteSource&&) noexcept = default;
ByteSource& ByteSource::operator=(ByteSource&&) noexcept = default;
ByteSource::~ByteSource() = default;

void ByteSource::start() {
    ensure(4);
    if (window().starts_with(kByteOrderMark)) {
        hadByteOrderMark_ = true;
        std::memmove(buffer_.get(), begin_ + 3, window().size() - 3 + kPadding);
        end_ -= 3;
    } else if (isUtf16(window())) {
        throw Error({.message = "the file is in UTF-16",
                     .file = name_,
                     .place = {1, 1},
                     .help = "save it as UTF-8"});
    } else if (window().starts_with("\x28\xB5\x2F\xFD")) {
        throw Error({.message = "the file is compressed with Zstandard",
                     .file = name_,
                     .help = "let its name end in .zst"});
    }
}

bool ByteSource::fill() {
    if (exhausted_) {
        return false;
    }
    if (window().size() > kMaxTickSize) {
        throw tickTooLarge(place(begin_));
    }
    // A reader's pointers must survive a call that finds the end, so look before moving anything.
    char first = 0;
    const bool isFull = end_ == buffer_.get() + capacity_;
    if (isFull && stream_->read(&first, 1) == 0) {
        exhausted_ = true;
        return false;
    }
    if (isFull) {
        makeRoom();
    }
    const std::size_t known = window().size();
    if (isFull) {
        *end_++ = first;
    }
    std::memset(end_, 0, kPadding);
    // Whether a CR ends a line must not depend on the pieces in which a pipe hands out its bytes.
    bool mayEndInCr = false;
    while (const std::size_t room = buffer_.get() + capacity_ - end_) {
        const std::string_view piece(end_, stream_->read(end_, room));
        end_ += piece.size();
        if (knowsLineEnd_ || piece.empty() || piece.find('\n') != std::string_view::npos) {
            break;
        }
        mayEndInCr = mayEndInCr || piece.find('\r') != std::string_view::npos;
        if (!mayEndInCr) {
            break;
        }
    }
    std::memset(end_, 0, kPadding);
    exhausted_ = window().size() == known || stream_->remaining() == 0;
    settleLineEnds(buffer_.get() + (begin_ - buffer_.get()) + known);
    return window().size() > known;
}

void ByteSource::makeRoom() {
    const std::size_t history = std::min<std::size_t>(begin_ - buffer_.get(), kHistory);
    const char* const first = begin_ - history;
    const auto size = static_cast<std::size_t>(end_ - first);
    bufferOffset_ = offsetOf(first);
    if (size > capacity_ / 2 && capacity_ < kMaxCapacity) {
        capacity_ = capacity_ > kMaxCapacity / 3 ? kMaxCapacity : capacity_ * 2 + kHistory;
        auto larger = std::make_unique_for_overwrite<char[]>(capacity_ + kPadding);
        std::memcpy(larger.get(), first, size);
        buffer_ = std::move(larger);
    } else {
        std::memmove(buffer_.get(), first, size);
    }
    begin_ = buffer_.get() + history;
    end_ = buffer_.get() + size;
}

void ByteSource::settleLineEnds(char* fresh) {
    if (!knowsLineEnd_) {
        // A CR at the end of the last piece may have had its LF in this one.
        fresh -= fresh > buffer_.get() ? 1 : 0;
        const std::string_view text(fresh, end_);
        if (const std::size_t feed = text.find('\n'); feed != std::string_view::npos) {
            lineEnd_ = feed > 0 && text[feed - 1] == '\r' ? "\r\n" : "\n";
            knowsLineEnd_ = true;
        } else if (!text.empty() && text.find('\r') < text.size() - (exhausted_ ? 0 : 1)) {
            lineEnd_ = "\r";
            knowsLineEnd_ = true;
        }
    }
    if (lineEnd_ == "\r") {
        std::replace(fresh, end_, '\r', '\n');
    }
}

void ByteSource::ensure(std::size_t size) {
    while (window().size() < size && fill()) {
    }
}

bool ByteSource::readLine(std::string_view& line) {
    if (std::exchange(lineIsRead_, false)) {
        startLine(begin_);
    }
    std::size_t length = window().find('\n');
    while (length == std::string_view::npos) {
        const std::size_t searched = window().size();
        if (!fill()) {
            break;
        }
        length = window().find('\n', searched);
    }
    if (begin_ == end_) {
        return false;
    }
    line = window().substr(0, length);
    lineIsRead_ = length != std::string_view::npos;
    begin_ += line.size() + (lineIsRead_ ? 1 : 0);
    line.remove_suffix(line.ends_with('\r') ? 1 : 0);
    return true;
}

void ByteSource::countLines(const char* first, const char* last) {
    while (const void* feed = std::memchr(first, '\n', static_cast<std::size_t>(last - first))) {
        first = static_cast<const char*>(feed) + 1;
        startLine(first);
    }
}

void ByteSource::seek(const Mark& mark) {
    while (offsetOf(end_) < mark.offset) {
        begin_ = end_;
        // The last byte before the mark is read, so that `fill` tells whether the file has it.
        if (const std::uint64_t gap = mark.offset - 1 - offset(); stream_->skip(gap)) {
            bufferOffset_ = mark.offset - 1;
            begin_ = end_ = buffer_.get();
        }
        if (!fill()) {
            throw Error({.message = "the file was cut while it was being read", .file = name_});
        }
    }
    begin_ = buffer_.get() + (mark.offset - bufferOffset_);
    line_ = mark.place.line;
    lineOffset_ = mark.offset + 1 - mark.place.column;
    lineIsRead_ = false;
}

std::string_view ByteSource::lineText(std::uint32_t line) const {
    if (line == 0 || line > line_ || lineOffset_ < bufferOffset_) {
        return {};
    }
    const std::string_view text(buffer_.get(), end_);
    std::size_t first = lineOffset_ - bufferOffset_;
    for (std::uint32_t back = line_ - line; back > 0; --back) {
        if (first == 0) {
            return {};
        }
        first = text.substr(0, first - 1).rfind('\n') + 1;
        if (first == 0 && bufferOffset_ > 0) {
            return {};
        }
    }
    const std::string_view rest = text.substr(first, kHistory);
    return rest.substr(0, rest.find_first_of("\r\n"));
}

Error ByteSource::error(Place place, std::size_t length, std::string message,
                        std::string help) const {
    const std::string_view line = lineText(place.line);
    return Error(
        {.message = std::move(message),
         .file = name_,
         .place = place,
         .excerpt = std::string(place.column <= line.size() + 1 ? line : ""),
         .length = static_cast<std::uint32_t>(std::clamp<std::size_t>(length, 1, kHistory)),
         .help = std::move(help)});
}

Error ByteSource::tickTooLarge(Place place) const {
    return error(place, 1,
                 fmt::format("the tick is larger than the limit of {} MiB", kMaxTickSize >> 20));
}

void ByteSource::checkName(std::string_view name, std::size_t namesSoFar, Place place) const {
    if (name.size() > kMaxNameLength) {
        throw error(place, name.size(),
                    fmt::format("the name is longer than the limit of {} bytes", kMaxNameLength));
    }
    if (namesSoFar >= kMaxNames) {
        throw error(place, name.size(),
                    fmt::format("the file has more names than the limit of {}", kMaxNames));
    }
}

}  // namespace retick
