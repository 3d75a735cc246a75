#include "core/scheduler.h"

#include <functional>

#include "tests/support/catch.h"

namespace retick {
namespace {

const Type kNumber = Type::variable(Base::Integer);

class Stateless : public Component {
public:
    std::optional<std::string> save() const override { return ""; }
    void restore(std::string_view /*state*/) override {}
};

/// Brings so many ticks with no inputs.
class Ticks : public Stateless {
public:
    explicit Ticks(Tick count) : count_(count) {}

    Role role() const override { return Role::Source; }
    void connect(Wiring& wiring) override { frame_ = &wiring.frame(); }
    void advance(Rows& rows) override { rows.next = std::min(rows.end, frame_->rowOf(count_)); }

private:
    Tick count_;
    Frame* frame_ = nullptr;
};

/// Writes a function of the tick and of one input, if it has one.
class Formula : public Stateless {
public:
    using Function = std::function<std::int64_t(Tick, std::int64_t)>;

    Formula(std::string input, std::string output, Function function)
        : inputName_(std::move(input)),
          outputName_(std::move(output)),
          function_(std::move(function)) {}

    void connect(Wiring& wiring) override {
        frame_ = &wiring.frame();
        input_ = inputName_.empty() ? nullptr : &wiring.reads({inputName_, kNumber});
        output_ = &wiring.writes({outputName_, kNumber});
    }
    void step(Row row) override {
        output_->setInteger(
            row, function_(frame_->tickAt(row), input_ != nullptr ? input_->integer(row) : 0));
    }

private:
    std::string inputName_;
    std::string outputName_;
    Function function_;
    Frame* frame_ = nullptr;
    const Column* input_ = nullptr;
    Column* output_ = nullptr;
};

/// Collects "y", and reports a divergence where it is negative.
class Watch : public Component {
public:
    Role role() const override { return Role::Sink; }
    void connect(Wiring& wiring) override { frame_ = &wiring.frame(); }
    void reset() override { seen.clear(); }
    void step(Row row) override {
        if (seen.emplace_back(frame_->find("y")->observed->integer(row)) < 0) {
            frame_->report({.tick = frame_->tickAt(row), .signals = {{"y"}}});
        }
    }

    std::vector<std::int64_t> seen;

private:
    Frame* frame_ = nullptr;
};

Link formula(std::string input, std::string output, Formula::Function function) {
    return {"formula",
            std::make_shared<Formula>(std::move(input), std::move(output), std::move(function))};
}

Link ticks(Tick count) {
    return {"ticks", std::make_shared<Ticks>(count)};
}

std::int64_t tickNumber(Tick tick, std::int64_t /*input*/) {
    return static_cast<std::int64_t>(tick);
}

}  // namespace

TEST_CASE("every tick runs once and in order, whatever the trace's length", "[core]") {
    const Tick count = GENERATE(0, 1, 30, 31, 32, 33, 1023, 1024, 1025, 4096, 13'000);
    const auto watch = std::make_shared<Watch>();
    Scheduler scheduler({ticks(count),
                         formula("", "x", tickNumber),
                         formula("x", "y", [](Tick, std::int64_t x) { return 2 * x; }),
                         {"watch", watch}});
    std::vector<std::int64_t> expected;
    expected.reserve(count);
    for (Tick tick = 0; tick < count; ++tick) {
        expected.push_back(2 * static_cast<std::int64_t>(tick));
    }
    for (int round = 0; round < 2; ++round) {
        CHECK(scheduler.run().ticks == count);
        CHECK(watch->seen == expected);
    }
}

TEST_CASE("a link sees what a later one wrote in the last tick", "[core]") {
    const auto watch = std::make_shared<Watch>();
    Scheduler scheduler({ticks(3000),
                         formula("x", "y", [](Tick, std::int64_t x) { return x + 1; }),
                         formula("y", "x", [](Tick, std::int64_t y) { return y + 2; }),
                         {"watch", watch}});
    for (int round = 0; round < 2; ++round) {
        scheduler.run();
        CHECK(watch->seen.at(0) == 1);
        CHECK(watch->seen.at(1) == 4);
        CHECK(watch->seen.at(2999) == 3 * 2999 + 1);
    }
}

TEST_CASE("of a crash and a divergence, the earlier is the verdict", "[core]") {
    const Tick crash = GENERATE(0, 4, 9, 31, 32, 100);
    const Tick wrong = GENERATE(0, 3, 4, 30, 31, 99, 101);
    Scheduler scheduler(
        {ticks(200),
         formula("", "y",
                 [&](Tick tick, std::int64_t) {
                     return tick == crash ? throw Error("crash") : tick >= wrong ? -1 : 0;
                 }),
         {"watch", std::make_shared<Watch>()}});
    const Outcome outcome = scheduler.run();
    REQUIRE(outcome.divergence.has_value() == (wrong < crash));
    REQUIRE(outcome.error.has_value() == (wrong >= crash));
    CHECK((outcome.divergence ? outcome.divergence->tick : outcome.errorTick.value()) ==
          std::min(wrong, crash));
}

TEST_CASE("an error outranks a divergence of the same tick, and a later error", "[core]") {
    struct Picky : Component {
        Role role() const override { return Role::Sink; }
        void connect(Wiring& /*wiring*/) override {}
        void step(Row row) override {
            if (row == 4) {
                throw Error("picky");
            }
        }
    };
    const auto failing = [](Tick tick, std::int64_t) -> std::int64_t {
        return tick == 9 ? throw Error("crash") : tick == 3 ? -1 : 0;
    };
    const Outcome outcome = Scheduler({ticks(20),
                                       formula("", "y", failing),
                                       {"watch", std::make_shared<Watch>()},
                                       {"picky", std::make_shared<Picky>()}})
                                .run();
    CHECK_FALSE(outcome.divergence);
    CHECK(outcome.errorTick == 3U);
    CHECK(outcome.error.value().message == "picky");
}

TEST_CASE("a snapshot keeps what links feed back", "[core]") {
    Scheduler scheduler({ticks(100), formula("x", "y", [](Tick, std::int64_t x) { return x + 1; }),
                         formula("y", "x", [](Tick, std::int64_t y) { return y + 2; })});
    scheduler.reset();
    scheduler.advance(10);
    const Snapshot snapshot = scheduler.save().value();
    scheduler.advance(50);
    scheduler.restore(snapshot);
    scheduler.advance(1);
    CHECK(scheduler.frame().find("y")->observed->integer(scheduler.frame().rowOf(10)) == 31);
}

TEST_CASE("a chain that cannot work is refused before tick 0", "[core]") {
    const Link watch{"watch", std::make_shared<Watch>()};
    CHECK_THROWS_WITH(Scheduler({formula("", "y", tickNumber)}), contains("must start with"));
    CHECK_THROWS_WITH(Scheduler({ticks(1), watch, formula("", "y", tickNumber)}),
                      contains("'watch' stands before 'formula'"));
    CHECK_THROWS_WITH(
        Scheduler({ticks(1), formula("", "y", tickNumber), formula("", "y", tickNumber)}),
        contains("two links write 'y'"));
    CHECK_NOTHROW(Scheduler({ticks(1), formula("y", "y", tickNumber)}));
}

TEST_CASE("an abort ends the trace as an error", "[core]") {
    Abort abort;
    Scheduler scheduler({ticks(1'000'000),
                         formula("", "y", [&](Tick, std::int64_t) { return abort.request(), 0; })},
                        {.abort = &abort});
    const Outcome outcome = scheduler.run();
    CHECK(outcome.error.value().message == "interrupted");
    CHECK(outcome.ticks < 1'000'000);
}

TEST_CASE("a link that leaves ticks unanswered is an error", "[core]") {
    struct Lazy : Component {
        void connect(Wiring& /*wiring*/) override {}
        void advance(Rows& rows) override { ++rows.next; }
    };
    const Outcome outcome = Scheduler({ticks(5), {"lazy", std::make_shared<Lazy>()}}).run();
    CHECK(outcome.errorTick == 1U);
}

}  // namespace retick
