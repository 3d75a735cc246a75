#include "schedules/library.h"

#include <stdexcept>

#include "tests/support/catch.h"
#include "tests/support/schedules.h"

namespace retick::test {
namespace {

struct Counter : Reactor {
    explicit Counter(int step = 1) : step_(step) {}

    void react() override {
        if (add() == -1) {
            throw std::runtime_error("cannot count down");
        }
        if (add()) {
            sum.set(total_ += *add() * step_);
        }
    }

    In<std::optional<int>> add{this, "ADD"};
    Out<std::optional<int>> sum{this, "SUM"};

private:
    int step_;
    int total_ = 0;
};

struct Below : Reactor {
    In<std::optional<int>> sum{this, "SUM"};
    Out<Pure> isLow{this, "LOW"};

    void react() override { isLow.set(sum().value_or(0) < 5); }
};

/// Adds the last sum again.
struct Feedback : Reactor {
    In<std::optional<int>> sum{this, "SUM"};
    Out<std::optional<int>> add{this, "ADD"};

    void react() override { add.set(sum().value_or(1)); }
};

template <typename T>
struct Echo : Reactor {
    In<T> in{this, "I"};
    Out<T> out{this, "O"};

    void react() override { out.set(in()); }
};

const std::string kCounts =
    "! reset;\nADD(2)\n% Output: SUM(2)\n;\n% Output:\n;\nADD(3)\n% Output: SUM(5)\n;\n";

template <typename T>
int echoStatus(const std::string& input, const std::string& output) {
    const Sandbox box;
    return checkTrace<Echo<T>>(
               box.write("t.eso", "! reset;\n" + input + "\n% Output: " + output + "\n;\n"))
        .summary.exitCode();
}

}  // namespace

TEST_CASE("A reactor starts afresh for each trace", "[library]") {
    const Sandbox box;
    const Result result = checkTrace<Counter>(box.write("t.eso", kCounts + kCounts));
    CHECK(result);
    CHECK(result.summary.count(Verdict::Pass) == 2);
    CHECK(result.summary.ticks == 6);
}

TEST_CASE("The library words a failure as the program does", "[library]") {
    const Sandbox box;
    const std::string trace = box.write("m.eso", kCounts);
    const Result result = checkTrace(trace, {linkOf<Counter>(2)});
    REQUIRE_FALSE(result);
    CHECK(result.cases.at(0).fault->divergence.value().tick == 0);
    CHECK_THAT(result.text(), contains("Counter") &&
                                  contains("m.eso:3:11: error: expected SUM(2), observed SUM(4)") &&
                                  contains("1 failed"));

    writeSchedule(box);
    box.write("m.sh", steadyModel());
    const std::string text = check({box.path()}).text();
    const Run run = box.run("cd '" + std::filesystem::current_path().string() +
                            "'; retick check '" + box.path().string() + "'");
    CHECK(text.substr(0, text.rfind(" in ")) == run.out.substr(0, run.out.rfind(" in ")));
}

TEST_CASE("What keeps the library from a verdict is no pass", "[library]") {
    const Sandbox box;
    const auto [trace, options, message] = GENERATE(table<std::string, Options, std::string>({
        {"! reset;\nADD(-1)\n% Output:\n;\n", {}, "cannot count down"},
        {"! reset;\nSUB(1)\n% Output:\n;\n", {}, "no input 'SUB'"},
        {"ADD(1);\n", {}, "stimulus"},
        {"", {}, "no trace"},
        {kCounts, {.validate = R"({"ignore": ["SUN"]})"}, "SUN"},
        {kCounts, {.validate = R"({"ignore": ["SUM"]})"}, "compare"},
        {kCounts, {.validate = R"({"ignor": []})"}, "did you mean 'ignore'"},
        {kCounts, {.validate = "{"}, "Options::validate"},
        {kCounts, {.always = {"LOW"}}, "LOW"},
        {kCounts, {.schedule = "other.json"}, "no effect"},
    }));
    const Result result = checkTrace<Counter>(box.write("t.eso", trace), options);
    CHECK(result.summary.exitCode() == 2);
    CHECK_THAT(result.text(), contains(message));
}

TEST_CASE("A missing file, an empty folder and an empty chain are no pass", "[library]") {
    const Sandbox box;
    CHECK_FALSE(check({box.path()}));
    CHECK_FALSE(checkTrace<Counter>(box.path("missing.eso")));
    CHECK_FALSE(checkTrace(box.write("t.eso", kCounts), {}));
}

TEST_CASE("Ports keep the values of their types, and refuse others", "[library]") {
    CHECK(echoStatus<std::uint64_t>("I(18446744073709551615)", "O(18446744073709551615)") == 0);
    CHECK(echoStatus<std::int8_t>("I(-128)", "O(-128)") == 0);
    CHECK(echoStatus<std::int8_t>("I(128)", "O(-128)") == 2);
    CHECK(echoStatus<float>("I(0.1)", "O(0.1)") == 0);
    CHECK(echoStatus<double>("I(0.1)", "O(0.10000001)") == 1);
    CHECK(echoStatus<std::string>("I(\"a b\")", "O(\"a b\")") == 0);
    CHECK(echoStatus<bool>("", "O") == 1);
    CHECK(echoStatus<Pure>("I", "O") == 0);
    CHECK(echoStatus<std::optional<bool>>("I(false)", "") == 1);
    CHECK(echoStatus<Value>("I([1,2])", "O([1,2])") == 0);
}

TEST_CASE("An output variable keeps its value, and a signal does not", "[library]") {
    struct Once : Reactor {
        Once() { text.set("first"); }
        void react() override {
            if (go()) {
                text.set("second");
                word.set("now");
            }
        }

        In<Pure> go{this, "GO"};
        Out<std::string> text{this, "TEXT"};
        Out<std::optional<std::string>> word{this, "WORD"};
    };
    const Sandbox box;
    CHECK(checkTrace<Once>(box.write("t.eso", R"eso(! reset;
        % Output: TEXT("first");
        GO % Output: TEXT("second") WORD("now");
        % Output: TEXT("second");
        % Output: TEXT("second");)eso")));
}

TEST_CASE("Reactors close a loop and observe one another", "[library]") {
    const Sandbox box;
    const std::string loop = box.write("loop.eso",
                                       "! reset;\n% Output: ADD(1) SUM(1)\n;\n% Output: ADD(1) "
                                       "SUM(2)\n;\n% Output: ADD(2) SUM(4)\n;\n");
    CHECK(checkTrace<Feedback, Counter>(loop));
    const Result observed =
        checkTrace<Counter, Below>(box.write("t.eso", kCounts), {.always = {"LOW"}});
    REQUIRE(observed.summary.exitCode() == 1);
    CHECK(observed.cases.at(0).fault->divergence.value().tick == 2);
}

TEST_CASE("A schedule mixes the caller's links with others", "[library]") {
    const Sandbox box;
    writeSchedule(box,
                  R"({"use": "exec", "command": ["sed", "-u", "s/GO/ADD/"]}, {"use": "counter"})");
    box.write("m.sh", "");
    box.write("m.eso", "! reset;\nGO(2)\n% Output: ADD(2) SUM(6)\n;\n");
    CHECK(check({box.path()},
                {.schedule = box.path("retick.json"), .links = {{"counter", linkOf<Counter>(3)}}}));
    CHECK_FALSE(check({box.path()}, {.schedule = box.path("retick.json"),
                                     .links = {{"counter", linkOf<Counter>(4)}}}));
}

TEST_CASE("A reporter gets the events, and may abort the run", "[library]") {
    struct Stopper : Reporter {
        void onCase(const CaseResult& result) override {
            events.emplace_back(nameOf(result.verdict));
            abort.request();
        }
        void onEnd(const Summary& summary) override { events.push_back(summary.error); }

        Abort abort;
        std::vector<std::string> events;
    } stopper;
    const Sandbox box;
    writeSchedule(box);
    for (const std::string name : {"a", "b"}) {
        box.write(name + ".sh", steadyModel());
        box.write(name + ".eso", steadyTrace(1));
    }
    CHECK_FALSE(check({box.path()}, {.reporters = {&stopper}, .abort = &stopper.abort}));
    CHECK(stopper.events == std::vector<std::string>{"pass", "skip", "interrupted"});
}

TEST_CASE("The library records a trace whole or not at all", "[library]") {
    const Sandbox box;
    CHECK(recordTrace(box.write("t.esi", "ADD(2); ; ADD(3);"), box.path("t.eso"),
                      {linkOf<Counter>()}) == 3);
    CHECK(box.read("t.eso") == kCounts);
    CHECK_THROWS_WITH(
        recordTrace(box.write("t.esi", "ADD(2); ADD(-1);"), box.path("t.eso"), {linkOf<Counter>()}),
        contains("cannot count down"));
    CHECK(box.read("t.eso") == kCounts);
}

}  // namespace retick::test
