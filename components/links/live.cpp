#include "components/links/live.h"

#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <utility>

#include "traces/files.h"
#include "traces/limits.h"

namespace retick {
namespace {

constexpr const char* kName = "standard input";

class RequestReader : public TraceReader {
public:
    RequestReader(int descriptor, const Abort& abort, TraceTarget& target)
        : descriptor_(descriptor),
          abort_(abort),
          reader_([&target](std::string_view name, Side,
                            Place place) { return &target.column(name, Side::Input, place); },
                  kName) {}

    bool nextTrace() override { return !std::exchange(hasBegun_, true); }

    bool readTick(Row row) override {
        std::size_t end = text_.find('\n', start_);
        while (end == std::string::npos && !hasEnded_) {
            text_.erase(0, std::exchange(start_, 0));
            const std::size_t searched = text_.size();
            if (!receive()) {
                return false;
            }
            end = text_.find('\n', searched);
        }
        if (abort_.requested() || start_ >= text_.size()) {
            return false;
        }
        end = std::min(end, text_.size());
        const std::string_view line = std::string_view(text_).substr(start_, end - start_);
        start_ = end + 1;
        offset_ += line.size() + 1;
        reader_.readObject(line.substr(line.starts_with("\xEF\xBB\xBF") ? 3 : 0), row, ++line_);
        return true;
    }

    bool listsWhatIsPresent() const override { return true; }
    bool statesExpectations() const override { return false; }
    Place tickPlace() const override { return {line_, 1}; }
    std::uint64_t offset() const override { return offset_; }

private:
    /// False at an abort.
    bool receive() {
        if (text_.size() > kMaxTickSize) {
            throw Error(Diagnostic{fmt::format("a line is longer than {} MB", kMaxTickSize >> 20),
                                   kName,
                                   {line_ + 1, 1}});
        }
        pollfd input{descriptor_, POLLIN, 0};
        while (poll(&input, 1, 50) <= 0) {
            if (abort_.requested()) {
                return false;
            }
        }
        std::array<char, 1U << 16> buffer;
        const ssize_t count = read(descriptor_, buffer.data(), buffer.size());
        if (count < 0 && errno != EINTR && errno != EAGAIN) {
            throw systemError("read", kName);
        }
        hasEnded_ = count == 0;
        text_.append(buffer.data(), std::max<ssize_t>(count, 0));
        return true;
    }

    int descriptor_;
    const Abort& abort_;
    JsonTickReader reader_;
    std::string text_;
    std::size_t start_ = 0;
    std::uint64_t offset_ = 0;
    std::uint32_t line_ = 0;
    bool hasBegun_ = false;
    bool hasEnded_ = false;
};

void send(int descriptor, std::string_view bytes, const Abort& abort) {
    while (!bytes.empty()) {
        pollfd output{descriptor, POLLOUT, 0};
        if (poll(&output, 1, 50) <= 0) {
            abort.check();
            continue;
        }
        // So much always fits, so a program that has stopped reading cannot block an abort.
        const ssize_t count =
            write(descriptor, bytes.data(), std::min<std::size_t>(bytes.size(), PIPE_BUF));
        if (count < 0 && errno != EINTR && errno != EAGAIN) {
            throw systemError("write to", "standard output");
        }
        bytes.remove_prefix(std::max<ssize_t>(count, 0));
    }
}

}  // namespace

TraceSource liveRequests(int descriptor, const Abort& abort) {
    return {kName, [descriptor, &abort](TraceTarget& target, const ReadOptions&) {
                return std::make_unique<RequestReader>(descriptor, abort, target);
            }};
}

LiveAnswers::LiveAnswers(int descriptor, const Abort& abort,
                         const std::map<std::string, std::string>& rename)
    : sink_([descriptor, &abort](std::string_view bytes) { send(descriptor, bytes, abort); }) {
    for (const auto& [own, framed] : rename) {
        programNames_.emplace(framed, own);
    }
}

void LiveAnswers::step(Row row) {
    if (std::exchange(columnsSeen_, frame_->columnCount()) != frame_->columnCount()) {
        writer_ = JsonTickWriter();
        for (const Signal& signal : frame_->signals()) {
            if (signal.observed != nullptr && !signal.isExtra && !signal.isAsserted) {
                const auto renamed = programNames_.find(signal.name);
                writer_.add(renamed == programNames_.end() ? signal.name : renamed->second,
                            *signal.observed);
            }
        }
    }
    writer_.write(sink_, row);
    sink_.put('\n');
    sink_.flush();
}

}  // namespace retick
