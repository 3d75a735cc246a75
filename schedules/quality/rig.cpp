#include "schedules/quality/rig.h"

#include <fmt/format.h>

#include <cstring>

#include "components/links/record.h"
#include "components/links/validate.h"
#include "schedules/quality/packing.h"
#include "schedules/results/failure_text.h"

namespace retick::quality {
namespace {

void packValue(std::string& packed, const Value& value) {
    const std::uint64_t word = value.word();
    packed += static_cast<char>(value.kind());
    packed.append(reinterpret_cast<const char*>(&word), sizeof word);
    pack(packed, value.bytes());
}

Value unpackValue(std::string_view& packed) {
    const auto kind = static_cast<Kind>(packed[0]);
    std::uint64_t word = 0;
    std::memcpy(&word, packed.data() + 1, sizeof word);
    packed.remove_prefix(1 + sizeof word);
    return {kind, word, std::string(unpack(packed))};
}

}  // namespace

Subject Subject::instrument(LoadedModel& model, std::size_t implementation) {
    const auto* open = dynamic_cast<const Instrumentable*>(model.subject(implementation).get());
    return {&model, implementation, open != nullptr ? open->instrument() : nullptr};
}

const std::string& Subject::implementationName() const {
    return model->schedule().implementations[implementation].name;
}

std::string Subject::name() const {
    const std::string& path = model->entry().path;
    return implementationName().empty() ? path : fmt::format("{} [{}]", path, implementationName());
}

std::uint64_t Subject::costOf(Tick ticks) const {
    double cost = 0;
    for (const SimulatorLink& link : model->schedule().implementations[implementation].links) {
        const SimulatorKind* picked =
            link.kind == &automaticSimulator() ? simulatorFor(model->entry().path) : nullptr;
        const TraceCost& each = (picked != nullptr ? picked : link.kind)->cost;
        cost += each.start + each.tick * static_cast<double>(ticks);
    }
    return static_cast<std::uint64_t>(cost);
}

/// A replay whose place in the trace is the caller's business, and so is no part of a state.
class Rig::Player : public Replay {
public:
    Player(std::vector<TraceSource> files, std::shared_ptr<const Rules> rules, Reads reads)
        : Replay(files.empty() ? memory(this) : std::move(files), std::move(rules), reads) {}

    void load(const TraceBuffer& trace) {
        if (reader_ == nullptr) {
            nextTrace();
        }
        reader_->load(trace);
    }

    void seek(Tick tick) {
        if (reader_ != nullptr) {
            reader_->seek(tick);
            nextTrace();
        }
    }

    std::optional<std::string> save() const override { return ""; }

private:
    static std::vector<TraceSource> memory(Player* player) {
        return {
            {.file = "generated inputs", .open = [player](TraceTarget& target, const ReadOptions&) {
                 auto reader = std::make_unique<BufferReader>(target);
                 player->reader_ = reader.get();
                 return reader;
             }}};
    }

    BufferReader* reader_ = nullptr;
};

class Rig::Recorder : public Record, private TraceWriter {
public:
    explicit Recorder(std::shared_ptr<const Rules> rules)
        : Record(
              [this](const Layout& layout) -> TraceWriter& {
                  layout_ = &layout;
                  return *this;
              },
              std::move(rules)) {}

    void reset() override { ticks.truncate(0); }
    std::optional<std::string> save() const override { return ""; }
    void restore(std::string_view /*state*/) override { reset(); }

    TraceBuffer ticks;

private:
    void beginTrace(std::string_view /*comment*/) override {}
    void writeTick(Row row) override { ticks.addTick(*layout_, row); }
    void finish() override {}

    const Layout* layout_ = nullptr;
};

/// Notes an endless tick before the scheduler makes a plain error of it.
class Rig::Guard : public Component {
public:
    explicit Guard(std::shared_ptr<Component> inner) : inner_(std::move(inner)) {}

    void connect(Wiring& wiring) override { inner_->connect(wiring); }
    void reset() override {
        watch([&] { inner_->reset(); });
    }
    void advance(Rows& rows) override {
        watch([&] { inner_->advance(rows); });
    }
    void finish() override {
        watch([&] { inner_->finish(); });
    }
    void stop() noexcept override { inner_->stop(); }
    std::optional<std::string> save() const override { return inner_->save(); }
    void restore(std::string_view state) override { inner_->restore(state); }
    std::string log() override { return inner_->log(); }

    bool wasEndless = false;

private:
    template <typename Call>
    void watch(Call call) {
        try {
            call();
        } catch (const EndlessTick&) {
            wasEndless = true;
            throw;
        }
    }

    std::shared_ptr<Component> inner_;
};

Rig::Rig(const Subject& subject, const Setup& setup) {
    LoadedModel& model = *subject.model;
    const Schedule& schedule = model.schedule();
    const std::shared_ptr<const Rules> rules = setup.rules ? setup.rules : schedule.rules;
    const bool validates = setup.job == Job::Validate && (setup.rules || schedule.validates);
    player_ = std::make_shared<Player>(
        setup.traceFile.empty() ? std::vector<TraceSource>() : model.traceSources(setup.traceFile),
        rules, validates ? Replay::Reads::Everything : Replay::Reads::InputsOnly);
    ChainParts parts{.source = player_,
                     .withAssertions = setup.withAssertions,
                     .implementation = subject.implementation};
    if (setup.substitute) {
        parts.substitute = guard_ = std::make_shared<Guard>(setup.substitute);
    }
    if (validates) {
        parts.sinks.push_back(std::make_shared<Validate>(rules));
    } else if (setup.job == Job::Record) {
        parts.sinks.push_back(recorder_ = std::make_shared<Recorder>(rules));
    }
    if (setup.sink) {
        parts.sinks.push_back(setup.sink);
    }
    scheduler_ = std::make_unique<Scheduler>(
        model.chain(parts), SchedulerOptions{.waves = setup.waves, .abort = model.context().abort});
    mayFeedBack_ = schedule.implementations[subject.implementation].links.size() > 1;
    restored_.links.resize(scheduler_->chain().size());
}

Rig::~Rig() = default;

void Rig::load(const TraceBuffer& trace) {
    player_->load(trace);
}

bool Rig::nextTrace() {
    return player_->nextTrace();
}

void Rig::reset() {
    if (guard_) {
        guard_->wasEndless = false;
    }
    player_->seek(0);
    scheduler_->reset();
}

bool Rig::advance(Tick count) {
    const bool isWhole = scheduler_->advance(count) == count;
    return isWhole && !isFault(frame().outcome);
}

Outcome Rig::finish() {
    return scheduler_->resume();
}

Outcome Rig::run(const TraceBuffer& trace) {
    load(trace);
    reset();
    return finish();
}

bool Rig::wasEndless() const {
    return guard_ && guard_->wasEndless;
}

const TraceBuffer& Rig::recorded() const {
    return recorder_->ticks;
}

void Rig::forgetRecorded() {
    recorder_->reset();
}

// Only the simulators' part is kept, so rigs with other sinks can take each other's states.
std::optional<std::string> Rig::save() const {
    std::string state;
    for (const Link& link : scheduler_->chain()) {
        const std::optional<std::string> own = link.component->save();
        if (!own) {
            return std::nullopt;
        }
        if (link.component->role() == Role::Simulator) {
            pack(state, *own);
        }
    }
    if (mayFeedBack_) {
        const Row last = frame().rowOf(tick()) - 1;
        for (const Signal& signal : frame().signals()) {
            if (signal.observed != nullptr) {
                packValue(state, signal.observed->value(last));
            }
        }
        state += tick() == 0 ? '0' : '1';
    }
    return state;
}

void Rig::restore(std::string_view state, Tick tick, Tick position) {
    if (guard_) {
        guard_->wasEndless = false;
    }
    restored_.tick = tick;
    for (std::size_t link = 0; link < restored_.links.size(); ++link) {
        if (scheduler_->chain()[link].component->role() == Role::Simulator) {
            restored_.links[link] = unpack(state);
        }
    }
    player_->seek(position);
    scheduler_->restore(restored_);
    if (mayFeedBack_) {
        for (Signal& signal : frame().signals()) {
            if (signal.observed != nullptr) {
                signal.observed->set(frame().rowOf(tick) - 1, unpackValue(state));
            }
        }
    }
}

std::size_t bytesOf(const TraceBuffer& trace, Tick first) {
    std::size_t total = 0;
    for (Tick tick = first; tick < trace.size(); ++tick) {
        total += (trace.cells(tick).size() + 1) * sizeof(TraceBuffer::Cell);
        for (const TraceBuffer::Cell& cell : trace.cells(tick)) {
            total +=
                hasBytes(cell.kind) ? sizeof(std::string) + trace.value(cell).bytes().size() : 0;
        }
    }
    return total;
}

std::string faultText(const Outcome& outcome) {
    return outcome.divergence ? differenceText(outcome.divergence->signals.at(0))
                              : outcome.error->message;
}

Tick faultTick(const Outcome& outcome) {
    return outcome.divergence ? outcome.divergence->tick
                              : outcome.errorTick.value_or(std::max<Tick>(outcome.ticks, 1) - 1);
}

}  // namespace retick::quality
