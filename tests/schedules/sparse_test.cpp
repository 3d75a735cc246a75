// Traces with many signals and few in each tick, where most columns are idle most of the time.
#include <map>
#include <random>

#include "core/column_pool.h"
#include "tests/support/suite.h"
#include "tests/support/trace_text.h"
#include "traces/format.h"

using namespace retick::test;

namespace {

constexpr int kSignals = 700;
constexpr int kTicks = 2500;

/// A model that copies each input to an output, the odd ones with a value, and a trace for it.
struct Copier : Sandbox {
    using Cells = std::map<int, int>;

    explicit Copier(std::string_view rules = "") : inputs(kTicks) {
        std::string ports;
        std::string body;
        for (int signal = 0; signal < kSignals; ++signal) {
            const bool isValued = signal % 2 != 0;
            ports += fmt::format("input signal I{0}{1}; output signal O{0}{1};\n", signal,
                                 isValued ? " : integer" : "");
            body += fmt::format("if (I{0}) {{ emit(O{0}{1}); }};\n", signal,
                                isValued ? fmt::format("(?I{})", signal) : "");
        }
        write("m.s", "synchronous program M (1)\n" + ports + "state (top) {\n" + body +
                         "pause(); trans(top); }\n");
        write("retick.json", scheduleText(rules));
        std::mt19937 random(3);
        for (int tick = 0; tick < kTicks; ++tick) {
            // A crowded tick now and then wakes enough columns for them to be put to rest again.
            for (int count = tick % 500 == 7 ? 200 : tick % 3; count > 0; --count) {
                inputs[tick][static_cast<int>(random() % (kSignals - 2))] = tick % 5;
            }
        }
        outputs = inputs;
    }

    static std::string listed(char side, const Cells& cells) {
        std::string text;
        for (const auto& [signal, value] : cells) {
            text += fmt::format("{}{}{}{}", text.empty() ? "" : " ", side, signal,
                                signal % 2 != 0 ? fmt::format("({})", value) : "");
        }
        return text;
    }

    /// Laid out as `record` does it.
    std::string trace() const {
        std::string text = "! reset;\n";
        for (int tick = 0; tick < kTicks; ++tick) {
            text += listed('I', inputs[tick]) + (inputs[tick].empty() ? "" : "\n") +
                    "% Output:" + (outputs[tick].empty() ? "" : " ") + listed('O', outputs[tick]) +
                    "\n;\n";
        }
        return text;
    }

    std::vector<Cells> inputs;
    std::vector<Cells> outputs;
};

}  // namespace

TEST_CASE("Idle outputs are counted as compared, unless a rule leaves them open", "[sparse]") {
    const auto [rules, count] = GENERATE(table<std::string, std::string>({
        {"", "1,750,000"},
        {R"(, "tolerance": {"O1*": {"lead": 2, "lag": 3}})", "1,750,000"},
        {R"(, "ignore": ["O6??"])", "1,500,000"},
        {R"(, "skip": {"O6??": [1000, 1999]})", "1,650,000"},
    }));
    const Copier box(rules);
    box.write("m.eso", box.trace());
    expect(box, "retick check", 0, "2,500 ticks and " + count + " values compared");
}

TEST_CASE("A difference in a signal that has long been idle is found in each format", "[sparse]") {
    const std::string format = GENERATE("eso", "jsonl", "ktrace", "vcd");
    const int tick = GENERATE(0, 1508, 2499);
    const std::string plan = GENERATE("missing", "extra", "other");
    CAPTURE(format, tick, plan);
    Copier box;
    const int signal = kSignals - 1;
    // Its one true appearance gives it a column.
    box.inputs[700][signal] = box.outputs[700][signal] = 1;
    if (plan != "missing") {
        box.inputs[tick][signal] = 8;
    }
    if (plan != "extra") {
        box.outputs[tick][signal] = 9;
    }
    box.write("t.eso", box.trace());
    // KTrace does not check an output before it is named, so the conversion names all in tick 0.
    box.run("retick convert t.eso m." + format);
    const nlohmann::json divergence = resultOf(box, "m.s").at("cases").at(0).at("divergence");
    CHECK(divergence.at("tick") == tick);
    REQUIRE(divergence.at("signals").size() == 1);
    CHECK(divergence["signals"][0].at("name") == "O699");
}

TEST_CASE("A sparse trace is recorded, converted and compared whole", "[sparse]") {
    const std::string format = GENERATE("eso", "jsonl", "ktrace", "vcd", "csv");
    CAPTURE(format);
    Copier box;
    box.write("t.eso", box.trace() + box.trace());
    expect(box, "retick convert t.eso converted." + format, 0);
    expect(box, "retick diff t.eso converted." + format, 0);
    expect(box, "retick check m.s --trace-file converted." + format, 0, "2 passed");

    box.write("one.eso", box.trace());
    expect(box, "retick record m.s --inputs one.eso --trace-file recorded." + format, 0);
    expect(box, "retick diff one.eso recorded." + format, 0);
    if (format == "eso") {
        const std::string recorded = box.read("recorded.eso");
        CHECK(recorded.ends_with(box.trace().substr(std::string("! reset;\n").size())));
    }
    box.outputs[2001][kSignals - 2] = 0;
    box.write("other.eso", box.trace());
    expect(box, "retick diff other.eso recorded." + format, 1, "tick 2001");
}

TEST_CASE("cover tells the signals that never come from those that come once", "[sparse]") {
    Copier box;
    for (int signal = 0; signal < kSignals - 1; ++signal) {
        box.inputs[100 + 3 * signal][signal] = box.outputs[100 + 3 * signal][signal] = 1;
    }
    box.write("m.eso", box.trace());
    const nlohmann::json model =
        nlohmann::json::parse(box.run("retick cover --json -").out).at("models").at(0);
    CHECK(model.at("inputs_never_varied") == nlohmann::json::array({"I699"}));
    CHECK(model.at("outputs_never_changed") == nlohmann::json::array({"O699"}));
    CHECK(model.at("outputs_never_compared").empty());
}

TEST_CASE("A resting signal wakes under a clock edge, and in any spelling of KTrace", "[sparse]") {
    const Copier box;
    std::string variables =
        "$scope module retick $end\n$var wire 1 ! clk $end\n"
        "$var integer 32 \" trace [31:0] $end\n$scope module in $end\n";
    std::string levels = "#0\n0!\nb0 \"\n";
    std::string pragma = "#signals \"out:O0\"";
    std::string assignments;
    for (int signal = 0; signal < 200; signal += 2) {
        variables += fmt::format("$var wire 1 i{0} I{0} $end\n", signal);
        levels += fmt::format("0i{}\n", signal);
        pragma += fmt::format(", \"in:I{}\"", signal);
        assignments += fmt::format("I{}=false ", signal);
    }
    // What changes under the edge of tick 0 counts from tick 1 on.
    box.write("m.vcd", variables +
                           "$upscope $end\n$scope module out $end\n$var wire 1 o O0 $end\n"
                           "$upscope $end\n$upscope $end\n$enddefinitions $end\n" +
                           levels + "0o\n#1\n1!\n1i0\n#2\n0!\n#3\n1!\n");
    box.write("m.ktrace", pragma + "\n" + assignments + "=> O0=false;\nI0 = true;\n");
    const nlohmann::json cases = resultOf(box).at("cases");
    REQUIRE(cases.size() == 2);
    for (const nlohmann::json& one : cases) {
        INFO(one.dump());
        CHECK(one.at("divergence").at("tick") == 1);
    }
}

TEST_CASE("A table's writer sees a signal go, even if its column is idle at once", "[sparse]") {
    const std::string name = GENERATE("t.vcd", "t.ktrace");
    retick::ColumnPool pool(1);
    const retick::Layout layout{{{"A", retick::Side::Input, &pool.add({})}}};
    for (int last = 0; last < 300; ++last) {
        std::string text;
        retick::ByteSink sink(text);
        const auto writer = retick::formatOf(name).write(sink, layout);
        writer->beginTrace({});
        std::string wanted = "!";
        for (int tick = 0; tick <= last + 1; ++tick) {
            if (tick == last) {
                pool[0].setPresent(0);
            }
            writer->writeTick(0);
            pool.recycle(0, 0, 1);
            wanted += tick == last ? "A >;" : ">;";
        }
        writer->finish();
        sink.flush();
        REQUIRE(tracesText(name, text) == wanted);
    }
}
