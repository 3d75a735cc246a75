#include "traces/byte_sink.h"

#include <algorithm>

#include "traces/byte_source.h"

namespace retick {

ByteSink::ByteSink(Drain drain) : drain_(std::move(drain)) {}

ByteSink::ByteSink(std::string& text)
    : drain_([&text](std::string_view bytes) { text.append(bytes); }) {}

void ByteSink::writeLines(std::string_view text, std::string_view lineEnd) {
    if (lineEnd != "\n") {
        for (std::size_t feed = 0; (feed = text.find('\n')) != std::string_view::npos;) {
            write(text.substr(0, feed));
            write(lineEnd);
            text.remove_prefix(feed + 1);
        }
    }
    write(text);
}

void ByteSink::copy(ByteSource& source, std::uint64_t upTo) {
    while (source.offset() < upTo && (!source.window().empty() || source.fill())) {
        const std::string_view piece = source.window().substr(0, upTo - source.offset());
        writeLines(piece, source.lineEnd() == "\r" ? "\r" : "\n");
        source.consume(piece.data() + piece.size());
    }
}

bool ByteSink::atLineStart() const {
    const char last = next_ == buffer_.get() ? lastDrained_ : next_[-1];
    return last == '\n' || last == '\r';
}

void ByteSink::flush() {
    if (next_ != buffer_.get()) {
        const std::string_view bytes(buffer_.get(), next_);
        lastDrained_ = bytes.back();
        next_ = buffer_.get();
        drain_(bytes);
    }
}

void ByteSink::makeRoom(std::size_t size) {
    constexpr std::size_t kUsualSize = std::size_t{256} << 10;
    flush();
    if (size > static_cast<std::size_t>(end_ - next_)) {
        buffer_ = std::make_unique_for_overwrite<char[]>(size + kUsualSize);
        next_ = buffer_.get();
        end_ = next_ + size + kUsualSize;
    }
}

}  // namespace retick
