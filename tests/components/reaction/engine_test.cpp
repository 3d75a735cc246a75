// The engine's ways to run a tick agree, and it saves, counts and explains what it ran.
#include "components/reaction/engine.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "components/esterel/library.h"
#include "components/esterel/lowering.h"
#include "components/s/parser.h"
#include "tests/support/catch.h"
#include "tests/support/rig.h"

namespace retick::reaction {
namespace {

using test::Rig;

constexpr CacheLimits kNoCache{.firstTick = ~Tick{0}};
constexpr CacheLimits kEagerCache{.firstTick = 0};
constexpr CacheLimits kTinyCache{.firstTick = 3, .bytes = 2000};

/// The body starts in line 2.
Program esterelProgram(const std::string& body) {
    esterel::Library library(
        {"m.strl",
         "module M: input A, B, C, N := 0 : integer; inputoutput L; output X, Y, "
         "V := 0 : combine integer with +; signal W := 0 : combine integer with + in\n" +
             body + "\nend end module"});
    const esterel::Module& main = library.check("M");
    return esterel::lower(main, library.files()).program;
}

Program sProgram(const std::string& body) {
    return s::parse({"m.s",
                     "synchronous program M (50) input signal a, b, c; input signal int n; output "
                     "signal x, y; output signal int v; signal l; int k;\n" +
                         body});
}

class Writer {
public:
    explicit Writer(std::uint64_t seed) : random_(seed) {}

    Program program() {
        if (random_() % 3 == 0) {
            return sProgram(text = threads());
        }
        return esterelProgram(text = "loop trap E in " + statement(4) + " end || pause end");
    }

    /// Threads that mostly wait. Each listens to lower signals than it emits, in any order.
    Program crowd() {
        constexpr int kThreads = 150;
        std::vector<std::string> threads;
        std::string signals = "S0";
        for (int thread = 1; thread <= kThreads; ++thread) {
            signals += fmt::format(", S{}", thread);
            const auto lower = [&] { return fmt::format("S{}", random_() % thread); };
            const std::string form = pick(
                {"every {1} do {0} end", "loop await [{1} or {2} or {3} or {4}]; {0}; pause end",
                 "loop await {1}; abort loop {0} each {2} when [{3} and C] end", "await 9 {1}; {0}",
                 "loop weak abort await {1}; {0}; halt when {2} end",
                 "loop suspend await {1}; {0}; pause when immediate {2} end",
                 "loop [await {1} || await {2}]; present pre({3}) else {0} end end",
                 "loop await case {1} case {2} do {0} case {3} do pause case {4} do {0} end end",
                 "loop signal T in await {1}; emit T || await T; {0} end end"});
            const std::string emission = fmt::format("emit S{0}; emit V({0})", thread);
            threads.insert(
                threads.begin() + random_() % thread,
                fmt::format(fmt::runtime(form), emission, lower(), lower(), lower(), lower()));
        }
        text = fmt::format(
            "loop signal {} in weak abort {} || every [A and B] do emit S0 end when 60 C end end",
            signals, fmt::join(threads, "\n|| "));
        return esterelProgram(text);
    }

    std::string text;

private:
    std::string pick(std::initializer_list<std::string_view> choices) {
        return std::string(choices.begin()[random_() % choices.size()]);
    }

    std::string statement(int depth) {
        if (depth == 0) {
            return pick({"pause", "pause", "pause; emit X", "emit Y; pause", "emit X", "emit L",
                         "emit V(pre(?V) mod 7 + ?N)", "emit W(pre(?W) mod 5 + 1)", "await B",
                         "pause; emit V(?W)", "present C then exit E end", "pause; exit E"});
        }
        const std::string form =
            pick({"{0}; {1}", "{0}; {1}", "{0} || {1}", "{0} || {1}",
                  "present [{2}] then {0} else {1} end",
                  "if ?N {3} pre(?V) or pre(?W) = 3 then {0} else {1} end",
                  "if ?N mod 3 {3} 1 then {0} end", "loop signal L in {0}; pause; {1} end end",
                  "signal W := 1 : combine integer with * in {0} end",
                  "abort {0} when case 2 [{2}] do {1} case immediate A end", "loop {0} each [{2}]",
                  "weak abort {0} when immediate [{2}] do {1} end", "weak abort {0} when 3 [{2}]",
                  "suspend {0} when [{2}]", "suspend {0} when immediate [{2}]",
                  "trap E in {0} handle E do emit Y; pause end; {1}",
                  "repeat 2 times {0} || pause end"});
        const std::string first = statement(depth - 1);
        const std::string second = statement(depth - 1);
        const std::string test = pick({"A", "B", "C", "A and not B", "pre(X)", "pre(L)", "L"});
        return "[" + fmt::format(fmt::runtime(form), first, second, test, comparison()) + "]";
    }

    std::string comparison() { return pick({"<", "<=", ">", ">=", "=", "<>"}); }

    std::string threads() {
        std::string states =
            "state (top) { fork(t1, 11); fork(t2, 12); fork(t3, 13); fork(t0, 1); }";
        for (int thread = 0; thread < 4; ++thread) {
            states += fmt::format("\nstate (t{}) {{", thread);
            for (int count = 0; count < 5; ++count) {
                const std::string test = pick(
                    {"true", "a", "b and not c", "l", "pre(x)", "k {} 2", "c or ?n mod 3 {} 1"});
                const std::string step =
                    pick({"emit(x)", "emit(y)", "emit(l)", "signal(l)", "emit(v(k + b))", "pause",
                          "k = (k + ?n) mod 4", "emit(v(pre(?v) mod 9))", "await(a)", "prio(2{})"});
                states += fmt::format(" if ({}) {{ {}; }};",
                                      fmt::format(fmt::runtime(test), comparison()),
                                      fmt::format(fmt::runtime(step), thread));
            }
            states +=
                thread == 0 ? " pause; if (a and b and c) { abort; trans(top); };" : " pause;";
            states += fmt::format(" prio(1{0}); trans(t{0}); }}", thread);
        }
        return states;
    }

    Random random_;
};

std::vector<Watch> allEvents(const Plan& plan) {
    std::vector<Watch> watches;
    for (Id id = 0; id < plan.nodes.size(); ++id) {
        watches.push_back({id});
        for (std::uint32_t delay = 0; delay < plan.nodes[id].triggerCount; ++delay) {
            watches.push_back({id, Watch::Event::Holds, delay});
            watches.push_back({id, Watch::Event::Fails, delay});
        }
    }
    return watches;
}

std::shared_ptr<Engine> start(const Plan& plan, CacheLimits limits = {},
                              const std::vector<Watch>& watches = {}) {
    return std::make_shared<Engine>(std::make_shared<const Plan>(plan), nullptr, watches,
                                    Patience(), limits);
}

Plan unsorted(Plan plan) {
    plan.sorted.reset();
    return plan;
}

TEST_CASE("the walks, the sorted code and the path cache give the same ticks", "[reaction]") {
    constexpr Tick kTicks = 600;
    int sorted = 0;
    int cyclic = 0;
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
        Writer writer(seed);
        const Plan plan(writer.program());
        CAPTURE(seed, writer.text);
        const auto reference = start(unsorted(plan), kNoCache, allEvents(plan));
        const std::string expected = Rig(reference, kTicks, seed).run();
        const bool isWhole = !expected.ends_with("fault");
        for (const CacheLimits& limits : {kNoCache, kEagerCache, kTinyCache}) {
            const auto plain = start(plan, limits);
            const auto counting = start(plan, limits, allEvents(plan));
            REQUIRE(Rig(plain, kTicks, seed).run() == expected);
            REQUIRE(Rig(counting, kTicks, seed).run() == expected);
            if (isWhole) {
                REQUIRE(plain->save() == reference->save());
                REQUIRE(std::ranges::equal(counting->counts(), reference->counts()));
            }
        }
        if (isWhole && plan.program.discipline == Discipline::Constructive) {
            ++(plan.sorted ? sorted : cyclic);
        }
    }
    CHECK(sorted > 100);
    CHECK(cyclic > 5);
}

TEST_CASE("threads that sorted code passes over miss no signal", "[reaction]") {
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        Writer writer(seed);
        const Plan plan(writer.crowd());
        CAPTURE(seed, writer.text);
        REQUIRE(plan.sorted);
        const auto reference = start(unsorted(plan), kNoCache);
        const std::string expected = Rig(reference, 300, seed).run();
        REQUIRE_THAT(expected, contains("V(") && !contains("fault"));
        for (const CacheLimits& limits : {kNoCache, kTinyCache}) {
            const auto engine = start(plan, limits);
            REQUIRE(Rig(engine, 300, seed).run() == expected);
            REQUIRE(engine->save() == reference->save());
        }
    }
}

TEST_CASE("a long tick ends at the time-out, or when the run is to stop", "[reaction]") {
    std::string signals = "S0";
    std::string ring = "present [S200 and A] then emit S0 end";
    for (int link = 1; link <= 200; ++link) {
        signals += fmt::format(", S{}", link);
        ring += fmt::format("|| present S{} then emit S{} end", link - 1, link);
    }
    for (const Program& program :
         {sProgram("state (t) { k = k + 1; if (k < 5000) { trans(t); }; }"),
          esterelProgram(fmt::format("signal {} in {} end", signals, ring))}) {
        const auto errorWith = [&](const LinkContext& context) {
            Rig rig(makeModel(program, Patience(context))->start(), ";");
            rig.run();
            return rig.error() ? rig.error()->message : "none";
        };
        Abort abort;
        abort.request();
        CHECK(errorWith({}) == "none");
        CHECK(errorWith({.abort = &abort}) == "interrupted");
        CHECK(errorWith({.timeouts = {.tick = std::chrono::seconds(0)}}) ==
              "the tick timed out after 0 s");
    }
}

TEST_CASE("an engine goes on alike from the state of another", "[reaction]") {
    for (std::uint64_t seed = 0; seed < 150; ++seed) {
        Writer writer(seed);
        const Plan plan(writer.program());
        CAPTURE(seed, writer.text);
        const auto first = start(plan, kEagerCache);
        const auto second = start(seed % 2 == 0 ? plan : unsorted(plan), kTinyCache);
        // The two draw the same inputs, and swap their states in each round.
        Rig straight(start(plan, kNoCache), 200, seed);
        Rig relay[] = {{first, 200, seed}, {second, 200, seed}};
        for (int round = 0; round < 40; ++round) {
            const std::string expected = straight.run(5);
            Engine& idle = round % 2 == 0 ? *second : *first;
            idle.reset();
            const bool idleFailed = relay[1 - round % 2].run(5).ends_with("fault");
            REQUIRE(relay[round % 2].run(5) == expected);
            if (expected.ends_with("fault") || idleFailed) {
                break;
            }
            const std::optional<std::string> state = (round % 2 == 0 ? first : second)->save();
            idle.restore(state.value_or(""));
            REQUIRE(idle.save() == state);
        }
    }
}

TEST_CASE("a saved state leaves out what no later tick can read", "[reaction]") {
    const Plan plan(esterelProgram(
        "loop var k := ?N : integer in abort halt when 2 A; emit X end; await B end"));
    const auto stateAfter = [&](const std::string& inputs) {
        const auto engine = start(plan);
        Rig(engine, inputs).run();
        return engine->save();
    };
    CHECK(stateAfter("N(1); A; N(0) A;") == stateAfter("N(2); ; A C; A N(0);"));
    CHECK(stateAfter("N(1); N(0);") != stateAfter("N(2); N(0);"));
    CHECK(stateAfter("; A;") != stateAfter("; ;"));
    CHECK_THROWS_AS(start(plan)->restore("junk"), Error);
}

TEST_CASE("ports past the first 64 are told apart", "[reaction]") {
    std::string declarations;
    std::string tests;
    std::string inputs;
    std::string outputs;
    for (int port = 0; port < 150; ++port) {
        declarations += fmt::format("input signal i{0}; output signal o{0};", port);
        tests += fmt::format("if (i{0}) {{ emit(o{0}); }};", port);
    }
    for (int tick = 0; tick < 1500; ++tick) {
        inputs += fmt::format("i{};", tick * 7 % 150);
        outputs += fmt::format("o{};", tick * 7 % 150);
    }
    const Plan plan(sProgram(declarations + "state (t) {" + tests + "pause; trans(t); }"));
    CHECK(Rig(start(plan), inputs).run() == outputs);
}

TEST_CASE("a fault in a repeated tick keeps the ticks before it", "[reaction]") {
    std::string inputs;
    std::string outputs;
    for (int tick = 0; tick < 700; ++tick) {
        inputs += "A N(4);";
        outputs += "V(3);";
    }
    const Plan plan(esterelProgram("loop emit V(12 / ?N); pause end"));
    CHECK(Rig(start(plan), inputs + "N(0); N(1);").run() == outputs + "fault");
    Program related = plan.program;
    related.relations = {{Relation::Form::Implies, {"N", "A"}},
                         {Relation::Form::Exclusive, {"C", "B", "A"}}};
    related.relationSpans.resize(2);
    CHECK(Rig(start(Plan(related)), inputs + "C; A C;").run() == outputs + "V(3);fault");
    CHECK(Rig(start(Plan(related)), inputs + "N(4); A C;").run() == outputs + "fault");
}

TEST_CASE("a chain of 20,000 threads needs no walk for each link", "[reaction]") {
    std::string signals = "S0";
    std::string threads = "sustain S0";
    for (int link = 1; link <= 20000; ++link) {
        signals += fmt::format(", S{}", link);
        threads.insert(
            0, fmt::format("loop present S{} else emit S{} end; pause end ||", link - 1, link));
    }
    const Plan plan(esterelProgram(
        fmt::format("signal {} in {} || present S20000 then emit X end end", signals, threads)));
    REQUIRE(plan.sorted);
    CHECK(Rig(start(plan), ";;").run() == "X;;");
}

/// One line for each reason.
std::string why(Program program, const std::string& inputs, std::string_view name) {
    const auto engine = start(Plan(std::move(program)), kEagerCache);
    engine->takeNotes();
    Rig(engine, inputs).run();
    std::string text;
    for (const Diagnostic& reason : engine->why(name)) {
        text += fmt::format("{}: {}\n", reason.place.line, reason.message);
    }
    return text;
}

TEST_CASE("why names the emission of an Esterel signal and the tests before it",
          "[reaction][why]") {
    const Program program = esterelProgram(
        "loop present C then emit Y end; pause end ||\n"
        "abort loop await A;\n"
        "  if ?N > 2 then\n"
        "    emit V(?N) end end\n"
        "when [B and not C]");
    CHECK(why(program, "; ; A C N(3);", "V") ==
          "5: V(3) is present: it was emitted here\n"
          "4: the test '?N > 2' held\n"
          "3: the test 'A' held: A was present\n"
          "6: the test '[B and not C]' failed: B was absent, C was present\n");
    const std::string absent = "1: V is absent: no emission of it was reached\n";
    CHECK(why(program, "; ;", "V") == absent + "3: the test 'A' failed: A was absent\n");
    CHECK(why(program, "; A;", "V") == absent + "4: the test '?N > 2' failed\n");
    CHECK(why(program, "; A B N(3);", "V") ==
          absent +
              "6: the test '[B and not C]' held, and aborted the emission: B was present, C "
              "was absent\n");
    CHECK(why(program, "; B; A N(3);", "V") == absent + "5: control was not near this emission\n");
    CHECK(why(program, "A;", "A") == "1: A is present: it was given as an input\n");
    CHECK(why(program, ";", "X") == "1: X is absent: no statement emits it\n");
    CHECK_THROWS_WITH(why(program, ";", "Q"), contains("no signal or variable 'Q'"));
    CHECK_THROWS_WITH(why(program, "", "X"), contains("no tick"));
}

TEST_CASE("why follows the threads of S", "[reaction][why]") {
    const Program program = sProgram(
        "state (top) { fork(low, 1); fork(high, 50); }\n"
        "state (low) { if (c) { emit(l); k = k + 1; }; emit(y); pause; trans(low); }\n"
        "state (high) { if (b) { abort; term; };\n"
        "  if (l or a) { emit(x); }; pause; trans(high); }");
    CHECK(why(program, "a c;", "x") ==
          "5: x is present: it was emitted here\n"
          "5: the test 'l or a' held: l was absent, a was present\n"
          "4: the test 'b' failed: b was absent\n");
    CHECK(why(program, "c;", "l") ==
          "3: l is present: it was emitted here\n3: the test 'c' held: c was present\n");
    CHECK(why(program, "c;", "x") ==
          "1: x is absent: no emission of it was reached\n"
          "5: the test 'l or a' failed: l was absent, a was absent\n");
    CHECK(why(program, "; b;", "y") ==
          "1: y is absent: no emission of it was reached\n"
          "4: a thread that could have emitted it was aborted before its turn\n"
          "4: the test 'b' held: b was present\n");
    CHECK(why(program, "c; c;", "k") ==
          "3: k is 2: it was last set here\n3: the test 'c' held: c was present\n");
}

}  // namespace
}  // namespace retick::reaction
