#include "components/links/replay.h"

#include <fmt/format.h>

#include <algorithm>

#include "components/links/feed.h"

namespace retick {
namespace {

/// A block of ticks ends early after this much text, so that large values take bounded memory.
constexpr std::uint64_t kBlockBytes = std::uint64_t{2} << 20;
/// A value that is held from tick to tick takes no text, so its size is looked at this often.
constexpr std::size_t kHeldTicks = 16;

}  // namespace

Replay::Replay(std::vector<TraceSource> sources, std::shared_ptr<const Rules> rules, Reads reads)
    : sources_(std::move(sources)),
      rules_(rules ? std::move(rules) : std::make_shared<Rules>()),
      reads_(reads) {
    for (TraceSource& source : sources_) {
        source.options.endless = sources_.size() > 1;
    }
}

Replay::~Replay() = default;

void Replay::connect(Wiring& wiring) {
    frame_ = &wiring.frame();
    frame_->marks = &frame_->addColumn({});
}

Feed& Replay::mainFeed() const {
    const auto found = std::find_if(feeds_.begin(), feeds_.end() - 1, [](const auto& feed) {
        return feed->reader().statesExpectations();
    });
    return **found;
}

const std::string& Replay::file() const {
    return feeds_.size() < sources_.size() ? sources_.back().file : mainFeed().file();
}

TraceReader& Replay::reader() {
    return mainFeed().reader();
}

bool Replay::nextTrace() {
    while (feeds_.size() < sources_.size()) {
        feeds_.push_back(std::make_unique<Feed>(sources_[feeds_.size()], *frame_, *rules_, reads_));
    }
    isInTrace_ = feeds_[0]->reader().nextTrace();
    for (std::size_t index = 1; index < feeds_.size(); ++index) {
        if (feeds_[index]->reader().nextTrace() != isInTrace_) {
            throw Error(feeds_[isInTrace_ ? index : 0]->diagnostic(
                {}, fmt::format("it has fewer traces than {}",
                                feeds_[isInTrace_ ? 0 : index]->file())));
        }
    }
    return isInTrace_;
}

bool Replay::statesExpectations() {
    while (!reader().statesExpectations()) {
        frame_->restart(0);
        if (!(isInTrace_ && readTick(1)) && !nextTrace()) {
            return reader().statesExpectations();
        }
    }
    return true;
}

bool Replay::readTick(Row row) {
    Feed* ended = nullptr;
    Feed* running = nullptr;
    for (const auto& feed : feeds_) {
        if (!feed->reader().readTick(row)) {
            ended = feed.get();
        } else if (!feed->reader().isEndless()) {
            running = feed.get();
        }
    }
    if (ended != nullptr && running != nullptr) {
        throw Error(running->diagnostic(running->reader().tickPlace(),
                                        fmt::format("{} ends before this tick", ended->file())));
    }
    return isInTrace_ = running != nullptr;
}

void Replay::bindUndrivenInputs() {
    const auto withInputs = std::find_if(feeds_.begin(), feeds_.end() - 1, [](const auto& feed) {
        return !feed->reader().statesExpectations();
    });
    const Feed& feed = **withInputs;
    undriven_.clear();
    for (Signal& signal : frame_->signals()) {
        if (signal.input == nullptr || signal.isDriven || !signal.inputPort.type.isVariable) {
            continue;
        }
        undriven_.emplace_back(&signal, feed.defaultOf(signal));
        if (!undriven_.back().second.present()) {
            throw Error(feed.diagnostic(
                {1, 1}, fmt::format("the input '{}' has no column", signal.name),
                fmt::format(
                    R"(add one, or give it a value in the schedule: "defaults": {{"{}": 0}})",
                    signal.name)));
        }
    }
    hasBoundUndriven_ = true;
}

void Replay::advance(Rows& rows) {
    const Row first = rows.next;
    Row end = first;
    std::optional<Diagnostic> error;
    try {
        const std::uint64_t lastByte = isInTrace_ ? reader().offset() + kBlockBytes : 0;
        std::uint64_t heldBytes = 0;
        Column& marks = *frame_->marks;
        TraceReader* const only = feeds_.size() == 1 ? &reader() : nullptr;
        while (isInTrace_ && end < rows.end &&
               (isInTrace_ = only != nullptr ? only->readTick(end) : readTick(end))) {
            const TraceReader& read = only != nullptr ? *only : reader();
            marks.setPlace(end, read.tickPlace());
            marks.setUnsigned(end++, read.tickTime());
            if ((end - first) % kHeldTicks == 1) {
                heldBytes += kHeldTicks * frame_->bytesIn(end - 1);
            }
            if (read.offset() > lastByte || heldBytes > 2 * kBlockBytes) {
                break;
            }
        }
    } catch (const Error& fault) {
        error = fault.diagnostic();
    }
    if (end > first) {
        frame_->listsWhatIsPresent = reader().listsWhatIsPresent();
        frame_->timeUnit = reader().timeUnit();
        if (!hasBoundUndriven_) {
            bindUndrivenInputs();
        }
        std::erase_if(undriven_, [](const auto& input) { return input.first->isDriven; });
        for (const auto& [signal, value] : undriven_) {
            for (Row row = first; row < end; ++row) {
                signal->input->set(row, value);
            }
        }
        for (const auto& feed : feeds_) {
            if (std::optional<Diagnostic> misfit = feed->fit(first, end)) {
                error = std::move(misfit);
            }
        }
    }
    rows.next = end;
    if (error) {
        throw Error(std::move(*error));
    }
}

}  // namespace retick
