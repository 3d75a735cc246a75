// The text of a trace file as a moving window, with lines, columns and errors.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "core/diagnostic.h"

namespace retick {

class ByteStream;

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// A point from which reading can go on.
struct Mark {
    std::uint64_t offset = 0;
    Place place{1, 1};
};

/// Reads in flat memory. A byte order mark is skipped and UTF-16 refused. Where lines end in CR
/// alone, the window shows LF. A file that changes while it is read makes `fill` throw.
///
/// A reader either calls `readLine`, or walks the window itself with `consume`, `fill` and
/// `startLine`. Pointers into the window last until the next `fill`, `readLine` or `seek`.
class ByteSource {
public:
    /// So many zero bytes follow `end()`, so a scan needs no bounds check and may load whole words.
    static constexpr std::size_t kPadding = 64;

    /// The path "-" is standard input, and a name ending in `.zst` is decompressed. Throws Error.
    explicit ByteSource(const std::filesystem::path& path);
    ByteSource(std::string name, std::unique_ptr<ByteStream> stream);
    static ByteSource fromText(std::string name, std::string text);
    ByteSource(ByteSource&&) noexcept;
    ByteSource& operator=(ByteSource&&) noexcept;
    ~ByteSource();

    /// The file, as messages give it.
    const std::string& name() const { return name_; }
    bool hadByteOrderMark() const { return hadByteOrderMark_; }
    /// "\n", "\r\n" or "\r", as the first line ends.
    std::string_view lineEnd() const { return lineEnd_; }

    /// The bytes that have been read and not yet consumed.
    const char* begin() const { return begin_; }
    const char* end() const { return end_; }
    std::string_view window() const { return {begin_, end_}; }
    void consume(const char* upTo) { begin_ = upTo; }
    /// Adds to the window, which may move. False at the end of the file, where nothing moves.
    /// Throws Error if the window already holds more than kMaxTickSize.
    bool fill();
    /// Fills until the window has `size` bytes or the file ends.
    void ensure(std::size_t size);
    /// Whether `end()` is known to be the end of the file.
    bool exhausted() const { return exhausted_; }

    /// Consumes a line and gives it without LF or CRLF. False at the end of the file. Until the
    /// next call, `place` speaks of that line.
    bool readLine(std::string_view& line);
    /// Tells that a line starts at `first`, right behind a line break.
    void startLine(const char* first) {
        ++line_;
        lineOffset_ = offsetOf(first);
    }
    /// Calls `startLine` for each line break from `first` to `last`.
    void countLines(const char* first, const char* last);
    /// The same, where the caller has counted `breaks` of them and `first` follows the last.
    void startLines(std::uint32_t breaks, const char* first) {
        line_ += breaks;
        lineOffset_ = offsetOf(first);
    }

    /// For a byte of the present line.
    Place place(const char* at) const {
        return {line_, static_cast<std::uint32_t>(offsetOf(at) - lineOffset_ + 1)};
    }
    /// Counted after decompression, behind the byte order mark.
    std::uint64_t offsetOf(const char* at) const {
        return bufferOffset_ + static_cast<std::uint64_t>(at - buffer_.get());
    }
    std::uint64_t offset() const { return offsetOf(begin_); }
    Mark mark(const char* at) const { return {offsetOf(at), place(at)}; }
    /// Moves forward to a mark of an earlier reading; at once, unless the file is compressed.
    void seek(const Mark& mark);

    /// An Error that underlines `length` bytes. It shows the line if that is still in memory, as
    /// the present one and a few before it are.
    Error error(Place place, std::size_t length, std::string message, std::string help = {}) const;
    /// The same for a part of the present line.
    Error error(std::string_view part, std::string message, std::string help = {}) const {
        return error(place(part.data()), part.size(), std::move(message), std::move(help));
    }
    Error tickTooLarge(Place place) const;
    /// Throws Error if the name is longer than kMaxNameLength, or the file has too many.
    void checkName(std::string_view name, std::size_t namesSoFar, Place place) const;

private:
    void start();
    void makeRoom();
    void settleLineEnds(char* fresh);
    std::string_view lineText(std::uint32_t line) const;

    std::string name_;
    std::unique_ptr<ByteStream> stream_;
    std::unique_ptr<char[]> buffer_;
    std::size_t capacity_ = 0;
    const char* begin_ = nullptr;
    char* end_ = nullptr;
    std::uint64_t bufferOffset_ = 0;
    std::uint64_t lineOffset_ = 0;
    std::uint32_t line_ = 1;
    std::string_view lineEnd_ = "\n";
    bool knowsLineEnd_ = false;
    bool lineIsRead_ = false;
    bool exhausted_ = false;
    bool hadByteOrderMark_ = false;
};

}  // namespace retick
