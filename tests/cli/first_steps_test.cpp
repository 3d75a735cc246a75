// What newcomers get wrong: none of it may pass in silence, and each message says what to do.
#include "tests/support/suite.h"

namespace retick::test {
namespace {

constexpr const char* kCounter = R"(typedef struct { int add; } In;
typedef struct { int sum; } Out;
static int total;
void counter_init(void) { total = 5; }
void counter_step(const In* in, Out* out) { out->sum = total += in->add; }
)";

std::string answering(std::string_view line) {
    return fmt::format("while read -r _; do echo '{}'; done\n", line);
}

}  // namespace

TEST_CASE("a trace file that no model owns is counted and listed", "[first steps]") {
    const Sandbox box;
    writePair(box, "m");
    box.write("M.csv", "A,B\n1,0\n");
    box.write("sub/dump.vcd", "");
    box.write("spare.esi", "A;");
    const std::string remark = "2 trace files with no model not checked";
    expect(box, "retick check", 0, remark);
    expect(box, "retick check --shard 0/1 --json r.json >/dev/null && retick merge r.json", 0,
           remark);
    expect(box, "retick list", 0, "M.csv  no model, so not checked\nsub/dump.vcd");
    CHECK(expect(box, "retick check m.s", 0).out.starts_with("1 passed"));
    CHECK(expect(box, "retick check --filter m.s", 0).out.starts_with("1 passed"));
    box.write("retick.json", scheduleText("", R"(, "traces": ["m.eso", "M.csv"], "models": "*.s",
                                                   "exclude": "sub")"));
    CHECK_THAT(expect(box, "retick check", 1).out, !contains("no model"));
}

TEST_CASE("a misspelt filter does not hide behind one that matches", "[first steps]") {
    const Sandbox box;
    writePair(box, "good");
    writePair(box, "bad", kBadTrace);
    expect(box, "retick check --filter good.s --filter bda.s", 2, "--filter 'bda.s' selects no");
    expect(box, "retick check --filter good.s --filter bad.eso", 1, "1 failed, 1 passed");
    expect(box, "retick check --filter '*.s' --filter '!bad.s' --filter '!x'", 0, "1 passed");
}

TEST_CASE("a value that meets only a bare name is named as unchecked", "[first steps]") {
    const Sandbox box;
    box.write("m.sh", answering(R"({"ok":true})"));
    expect(box, "retick init --ext sh --exec 'sh {model}'", 0);
    expect(box, "echo ';' | retick record m.sh --inputs -", 0);
    CHECK(expect(box, "retick check", 0).out.starts_with("1 passed"));
    box.write("m.sh", answering(R"({"ok":0})"));
    expect(box, "retick check", 0, "the traces state no values for them: ok (m.sh)");
}

TEST_CASE("record warns if no output changes", "[first steps]") {
    const Sandbox box;
    box.write("m.s", kEcho);
    const auto warns = [&](const std::string& inputs) {
        return expect(box, "echo '" + inputs + "' | retick record m.s --inputs -", 0)
            .err.starts_with("warning: no output changes");
    };
    CHECK(warns("; ; ;"));
    CHECK(warns("A N(1); A N(1);"));
    CHECK_FALSE(warns("A;"));
    CHECK_FALSE(warns("; ; A;"));
    CHECK_FALSE(warns("N(1); N(2);"));
    CHECK_FALSE(warns("A; A; ! reset; ; ;"));
}

TEST_CASE("init's schedule for a step function works once the calls are in", "[first steps]") {
    const Sandbox box;
    box.write("counter.c", kCounter);
    expect(box, "retick init", 0, "put your own types and calls into the c link");
    const std::string record = "echo 'add(1); add(2);' | retick record counter.c --inputs -";
    expect(box, record, 2, "YourInputs");
    expect(box,
           R"(sed -i 's/YourInputs/In/; s/YourOutputs/Out/; s/your_step/counter_step/;
                      s/your_reset()/counter_init/' retick.json)",
           0);
    expect(box, record, 2, "'counter_init' is named here, but not called");
    expect(box, "sed -i 's/counter_init/&()/' retick.json && " + record, 0);
    CHECK_THAT(box.read("counter.eso"), contains("sum(8)"));
    expect(
        box,
        R"(sed -i 's/counter_step(&in, &out)/ \\tcounter_step;\\n/' retick.json && retick check)",
        2, "'counter_step' is named here, but not called");
}

TEST_CASE("init tells generated C by its names", "[first steps]") {
    const auto [code, style] = GENERATE(table<std::string, std::string>(
        {{"void tick(TickData* d) { d->X_O_1 = 1; } void m_reset(TickData* d) {}", "kieler"},
         {"void reset () {} void tick () {}", "kieler"},
         {"int M_reset () {} int M () { M_O_tick(); }", "esterel"}}));
    const Sandbox box;
    box.write("helper.c", "int one(void) { return 1; }");
    box.write("m.c", code);
    CHECK(expect(box, "retick init && cat retick.json", 0, R"("style": ")" + style).err.empty());
}

TEST_CASE("a wrong command line is answered with the right one", "[first steps]") {
    const Sandbox box;
    box.write("m.s", kEcho);
    box.write("in.esi", "A;");
    expect(box, "retick validate", 2, "did you mean 'check'?");
    expect(box, "retick m.s", 2, "retick check m.s");
    expect(box, "retick check --clock ck", 2, R"("clock" is a key in the schedule)");
    expect(box, "retick check --tolerance=1", 2, R"("tolerance" is a key in the schedule)");
    expect(box, "retick check --zzz", 2, "check has no option '--zzz'");
    expect(box, "retick check --junit", 2, "--junit needs its FILE");
    expect(box, "retick check --trace 0 --trace 1", 2, "--trace is given more than once");
    expect(box, "retick debug m.s more", 2, "'more' is one argument too many");
    expect(box, "retick record m.s", 2, "--inputs FILE or --random TICKS");
    expect(box, "retick record m.s in.esi", 2, "--inputs");
}

TEST_CASE("a program that needs a schedule or breaks the protocol is told how", "[first steps]") {
    const Sandbox box;
    box.write("m.sh", "");
    box.write("m.eso", "A\n% Output: B\n;\n");
    expect(box, "retick check", 2, "if 'm.sh' is its model, run 'retick init'");
    expect(box, "retick check --exec 'sh {model}'", 2, "for each line");
    box.write("m.sh", R"(read -r _; echo "{'B': True}")");
    expect(box, "retick check --exec 'sh {model}'", 2, "json.dumps");
}

TEST_CASE("a number in the place of a tolerance or a timeout shows the form", "[first steps]") {
    const Sandbox box;
    writePair(box, "m");
    for (const char* rule : {R"(, "tolerance": 0.1)", R"(, "tolerance": {"M": 0.1})"}) {
        box.write("retick.json", scheduleText(rule));
        expect(box, "retick check", 2, R"({"abs": 0.01})");
    }
    box.write("retick.json", scheduleText("", R"(, "timeout": 30)"));
    expect(box, "retick check", 2, R"({"tick": 30})");
}

TEST_CASE("the schema has just the keys that each link takes", "[first steps]") {
    const Sandbox box;
    box.copy("docs/retick.schema.json", "schema.json");
    const nlohmann::json link = nlohmann::json::parse(box.read("schema.json"))["$defs"]["link"];
    REQUIRE(link["allOf"].size() == link["properties"]["use"]["enum"].size());
    for (const nlohmann::json& rule : link["allOf"]) {
        const std::string use = rule["if"]["properties"]["use"]["const"];
        box.write("retick.json", R"({"chain": [{"zzzzzzzzz": 1, "use": ")" + use + "\"}]}");
        std::string keys;
        for (const auto& member : rule["then"]["properties"].items()) {
            keys += member.key() + "\n";
        }
        INFO(use);
        CHECK(box.run("retick check | sed -n 's/.*the keys here are //p' | tr -d ' ' | tr , '\\n' "
                      "| LC_ALL=C sort")
                  .out == keys);
    }
}

}  // namespace retick::test
