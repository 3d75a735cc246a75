// The buffer through which every trace file and report is written.
#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace retick {

class ByteSource;

class ByteSink {
public:
    /// Takes each full buffer, and throws Error if it cannot.
    using Drain = std::function<void(std::string_view)>;

    explicit ByteSink(Drain drain);
    /// Appends to `text`, which is complete after `flush`.
    explicit ByteSink(std::string& text);

    /// Room for `size` bytes. Write there, and tell `commit` where they end.
    char* reserve(std::size_t size) {
        if (size > static_cast<std::size_t>(end_ - next_)) {
            makeRoom(size);
        }
        return next_;
    }
    void commit(char* end) { next_ = end; }

    void put(char byte) {
        *reserve(1) = byte;
        ++next_;
    }
    void write(std::string_view bytes) {
        if (!bytes.empty()) {
            std::memcpy(reserve(bytes.size()), bytes.data(), bytes.size());
            next_ += bytes.size();
        }
    }
    /// Writes `text` with `lineEnd` in the place of each LF.
    void writeLines(std::string_view text, std::string_view lineEnd);
    /// Copies the file's own bytes from where `source` stands up to an offset, or to its end.
    void copy(ByteSource& source, std::uint64_t upTo = UINT64_MAX);
    /// Whether nothing is written yet, or the last byte ends a line.
    bool atLineStart() const;

    void flush();

private:
    void makeRoom(std::size_t size);

    Drain drain_;
    std::unique_ptr<char[]> buffer_;
    char* next_ = nullptr;
    char* end_ = nullptr;
    char lastDrained_ = '\n';
};

}  // namespace retick
