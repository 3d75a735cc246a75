#include "schedules/training/input_digests.h"

#include <xxhash.h>

namespace retick {
namespace {

std::uint64_t hash(std::string_view bytes, std::uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

/// Declares what a simulator declares, and does nothing.
class Interface : public Component {
public:
    explicit Interface(std::shared_ptr<Component> simulator) : simulator_(std::move(simulator)) {}

    void connect(Wiring& wiring) override { simulator_->connect(wiring); }
    void advance(Rows& rows) override { rows.next = rows.end; }

private:
    std::shared_ptr<Component> simulator_;
};

/// Adds up a hash for each input of each tick, so that the order of the names does not matter.
class Digest : public Component {
public:
    Role role() const override { return Role::Sink; }
    void connect(Wiring& wiring) override { frame_ = &wiring.frame(); }
    void reset() override { sum_ = 0; }

    void advance(Rows& rows) override {
        if (columnsSeen_ != frame_->columnCount()) {
            findInputs();
        }
        for (const std::uint32_t number : awake_.items()) {
            addColumn(*inputs_[number]->input, hash(inputs_[number]->name, 0), rows);
        }
        rows.next = rows.end;
    }

    std::uint64_t sum() const { return sum_; }

private:
    void findInputs() {
        inputs_.clear();
        awake_ = {};
        for (const Signal& signal : frame_->signals()) {
            if (signal.input != nullptr && !signal.isWired) {
                inputs_.push_back(&signal);
                awake_.add(signal.input);
            }
        }
        columnsSeen_ = frame_->columnCount();
    }

    void addColumn(const Column& column, std::uint64_t name, const Rows& rows) {
        for (Row row = rows.next; row < rows.end; ++row) {
            if (column.present(row)) {
                const Kind kind = column.kind(row);
                const std::uint64_t value = hasWord(kind)        ? column.word(row)
                                            : kind == Kind::Pure ? 0
                                                                 : hash(column.bytes(row), 0);
                const std::uint64_t cell[] = {frame_->tickAt(row), static_cast<std::uint64_t>(kind),
                                              value};
                sum_ += XXH3_64bits_withSeed(cell, sizeof cell, name);
            }
        }
    }

    Frame* frame_ = nullptr;
    std::vector<const Signal*> inputs_;
    AwakeList awake_;
    std::size_t columnsSeen_ = 0;
    std::uint64_t sum_ = 0;
};

}  // namespace

std::vector<InputDigest> inputDigests(LoadedModel& model, std::size_t implementation,
                                      std::vector<TraceSource> sources) {
    const auto replay = std::make_shared<Replay>(std::move(sources), model.schedule().rules,
                                                 Replay::Reads::InputsOnly);
    const auto digest = std::make_shared<Digest>();
    std::vector<Link> chain = model.chain({.source = replay,
                                           .sinks = {digest},
                                           .withAssertions = false,
                                           .implementation = implementation});
    for (Link& link : chain) {
        if (link.component->role() == Role::Simulator) {
            link.component = std::make_shared<Interface>(link.component);
        }
    }
    Scheduler scheduler(std::move(chain), {.abort = model.context().abort});
    std::vector<InputDigest> digests;
    while (replay->nextTrace()) {
        const Outcome outcome = scheduler.run();
        if (outcome.error) {
            throw Error(*outcome.error);
        }
        digests.emplace_back(outcome.ticks, digest->sum());
    }
    return digests;
}

}  // namespace retick
