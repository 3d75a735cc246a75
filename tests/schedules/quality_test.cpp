// cover, mutate, generate and compare, as a user runs them.
#include <set>

#include "tests/support/schedules.h"
#include "tests/support/suite.h"

namespace retick::test {
namespace {

using Json = nlohmann::json;

constexpr const char* kGate = R"(module GATE:
input A, B;
output O, P;
loop
  present A then
    emit O
  else
    present B then emit P end
  end;
  pause
end
end module
)";
constexpr const char* kOnlyA = "! reset;\nA\n% Output: O\n;\nA\n% Output: O\n;\n";

/// Has each kind of change, a module that runs twice, and text that leaves little room.
constexpr const char* kEveryOperator = R"(module COUNT:
input UP; output N : integer;
var n := 0 : integer in
  every immediate UP do
    n := n + 1;
    if n >= 2 and n <> 4 then emit N(10 / (n - 5) - -1) end
  end
end
end module

module TOP:
input A, B, C, V : integer;
output O, P, X : integer, Y : integer, F : float, T : string;
[ run COUNT [signal A / UP, X / N] || run COUNT [signal B / UP, Y / N]
|| loop
     weak abort sustain O when[A and not B]do emit P end weak abort;
     pause
   end
|| loop abort await 2 C; emit F(1.5f * 2.0f) when B end
|| loop trap OUT in weak abort await C; exit OUT when A do emit T("a") end end end
|| every V do suspend present[A or pre(C)]then emit P end; halt when immediate B end
|| signal S in weak abort pause; emit S; halt when S end
|| loop signal S in present S else emit O end end; repeat 2 times pause end; pause end
]
end module
)";

constexpr const char* kPrioritized = R"(synchronous program Sum (2)
input signal A;
input signal N : integer;
output signal O;
output signal T : integer;
int sum = 0;
state (top) { fork(add, 3); fork(watch, 2); }
state (add) {
    if (N && ?N != 0) { sum = sum-?N*-2; emit(T(sum mod 7)) ; };
    if (sum > 20 or sum == 4) { sum = 0; trans(spin); };
    pause(); trans(add);
}
state (spin) {
    if (sum > 0) { trans(spin); };
    pause(); trans(add);
}
state (watch) { await(A); emit(O) /* late */; if (not pre(A)) { pause(); }; trans(watch); }
)";

/// Opens after five ticks that each have just the right inputs of eight.
std::string lock(std::string_view opening) {
    return fmt::format(R"(module LOCK:
input A, B, C, D, E, F, G, H;
output OPEN;
loop
  trap WRONG in
    present [A and B and not (C or D or E or F or G or H)] else exit WRONG end; pause;
    present [C and not (A or B or D or E or F or G or H)] else exit WRONG end; pause;
    present [D and H and not (A or B or C or E or F or G)] else exit WRONG end; pause;
    present [E and not (A or B or C or D or F or G or H)] else exit WRONG end; pause;
    present [F and G and not (A or B or C or D or E or H)] then {} end
  end;
  pause
end
end module
)",
                       opening);
}
constexpr const char* kKey = "inputs: A B; C; D H; E; F G;\n";

void writeCLock(const Sandbox& box, std::string_view opening) {
    box.write(
        "c/lock.h",
        "typedef struct { int a, b, c, d, e, f, g, h, open, at; } Lock;\nvoid step(Lock* l);\n");
    box.write("c/lock.c", fmt::format(R"(#include "lock.h"
void step(Lock* l) {{
    static const int key[] = {{3, 4, 136, 16, 96}};
    int in = l->a | l->b << 1 | l->c << 2 | l->d << 3 | l->e << 4 | l->f << 5 | l->g << 6 | l->h << 7;
    l->at = in == key[l->at] ? l->at + 1 : 0;
    l->open = 0;
    if (l->at == 5) {{ l->open = {}; l->at = 0; }}
}}
)",
                                      opening));
    writeSchedule(
        box,
        R"j({"use": "c", "header": "c/lock.h", "state": "Lock l;", "reset": "l.at = 0", "step": "step(&l)",
        "inputs": {"A": "l.a", "B": "l.b", "C": "l.c", "D": "l.d", "E": "l.e", "F": "l.f", "G": "l.g", "H": "l.h"},
        "outputs": {"OPEN": "l.open"}})j",
        R"("models": "*.c",)");
}

Json jsonOf(const Sandbox& box, std::string_view command, int status = 0) {
    return Json::parse(expect(box, fmt::format("retick {} --json -", command), status).out);
}

/// "LINE:CHANGE" of each mutant with that status.
std::set<std::string> changesWith(const Json& result, std::string_view status) {
    std::set<std::string> changes;
    for (const Json& mutant : result.at("mutants")) {
        if (mutant["status"] == status) {
            changes.insert(fmt::format("{}:{}", mutant["line"].get<int>(),
                                       mutant["change"].get<std::string>()));
        }
    }
    return changes;
}

/// Writes each change into the source, runs `check`, and gives the result of `mutate`.
Json agreeWithCheck(const Sandbox& box, const std::string& model) {
    const Json result = jsonOf(box, "mutate " + model);
    const Run run =
        box.run(fmt::format("python3 '{}' retick {}",
                            (sourceFolder() / "tests/differential/mutants.py").string(), model));
    CHECK(run.all() == fmt::format("{} mutants, 0 disagree\n", result["mutants"].size()));
    return result;
}

}  // namespace

TEST_CASE("cover counts what the traces reach", "[quality]") {
    const Sandbox box;
    box.write("m.strl", kGate);
    box.write("m.eso", kOnlyA);
    const Run run = expect(box, "retick cover --lcov m.info --html m.html --json m.json", 0,
                           "statements       4 of 6 (66%)\nbranches         1 of 4 (25%)\n");
    CHECK_THAT(
        run.out,
        contains("        2    5 |   present A then\n               |           ^ never false\n"));
    CHECK_THAT(run.out, contains("    #####    8 |     present B then emit P end\n"));
    CHECK(box.read("m.info") ==
          "TN:\nSF:m.strl\nBRDA:5,0,0,2\nBRDA:5,0,1,0\nBRDA:8,0,0,-\nBRDA:8,0,1,-\nBRF:4\nBRH:1\n"
          "DA:4,1\nDA:5,2\nDA:6,2\nDA:8,0\nDA:10,2\nLF:5\nLH:4\nend_of_record\n");
    const Json json = Json::parse(box.read("m.json"));
    CHECK(json["summary"]["emissions"] == Json{{"reached", 1}, {"total", 2}});
    CHECK(json["models"][0]["inputs_never_varied"] == Json{"A", "B"});
    CHECK_THAT(box.read("m.html"), contains("never reached: present B then emit P end"));
    if (available("genhtml")) {
        expect(box, "genhtml --branch-coverage m.info -o pages", 0, "(4 of 5 lines)");
    }

    SECTION("a failing trace covers nothing") {
        box.write("m.more.eso", "B\n% Output: O\n;\n");
        expect(box, "retick cover", 1, "statements       4 of 6");
    }
    SECTION("a report cannot take a model's place") {
        expect(box, "retick cover --lcov m.strl", 2, "would overwrite");
    }
}

TEST_CASE("cover tells the use of the signals for any simulator", "[quality]") {
    const Sandbox box;
    box.write(
        "m.sh",
        R"(while read -r line; do case $line in *LATE*) echo '{"O":1,"T":1,"Q":true}';; *) echo '{"O":1,"T":2}';; esac; done)");
    box.write("m.eso", "A\n% Output: O(1)\n;\n! reset;\nA LATE\n% Output: O(1) Q\n;\n");
    box.write("retick.json", R"({"models": "*.sh", "chain": [{"use": "replay"}, )" + kShellLink +
                                 R"(, {"use": "validate", "ignore": ["T"]}]})");
    expect(box, "retick cover", 0,
           "m.sh: inputs never varied: A\nm.sh: outputs never seen to change: O\nm.sh: outputs "
           "never compared: T\n");
    expect(box, "retick mutate", 2, "cannot look into the source: m.sh");
}

TEST_CASE("mutate tells survivors from killed mutants, and gates on the score", "[quality]") {
    const Sandbox box;
    box.write("m.strl", kGate);
    box.write("m.eso", kOnlyA);
    const Json result = jsonOf(box, "mutate --html m.html");
    CHECK(changesWith(result, "killed") ==
          std::set<std::string>{"5:force the test false", "6:drop the emission of O"});
    CHECK(result["summary"]["survived"] == 4);
    CHECK_THAT(box.read("m.html"), contains("survived, not reached: drop the emission of P"));
    expect(box, "retick mutate --min-score 33", 0,
           "m.strl:5:11: survived, reached without effect: force the test true\n    - present A "
           "then\n    + present tick then\n");
    expect(box, "retick mutate --min-score 34", 1, "below --min-score");
    expect(box, "retick mutate --min-score 0.9", 2, "write 90");

    SECTION("the unchanged model must pass") {
        box.write("m.more.eso", "B\n% Output: O\n;\n");
        CHECK(jsonOf(box, "mutate", 2)["mutants"].empty());
        expect(box, "retick generate m.strl", 2, "must pass its traces");
    }
    SECTION("an output that is not compared kills nothing") {
        box.write(
            "retick.json",
            R"({"chain": [{"use": "replay"}, {"use": "esterel"}, {"use": "validate", "ignore": ["O"]}]})");
        CHECK(jsonOf(box, "mutate m.strl")["summary"]["killed"] == 0);
    }
    SECTION("an output without a column kills nothing") {
        box.run("rm m.eso");
        box.write("m.csv", "in:A,in:B,out:P\n1,,\n,1,1\n");
        CHECK(changesWith(jsonOf(box, "mutate"), "survived") ==
              std::set<std::string>{"5:force the test false", "6:drop the emission of O",
                                    "8:force the test true"});
    }
    SECTION("a shard never drops --min-score") {
        expect(box, "retick mutate --shard 0/1 --min-score 34", 1, "below --min-score");
        expect(box, "retick mutate --shard 0/1 --min-score 33", 0);
        expect(box, "retick mutate --shard 0/2 --min-score 34", 2, "needs --json");
        expect(box, "retick mutate --shard 0/2 --min-score 34 --json a.json", 0,
               "'retick merge' applies --min-score");
        expect(box, "retick mutate --shard 1/2 --json b.json && retick merge a.json b.json", 1,
               "below --min-score 34");
    }
    SECTION("the help and the refusal name the same scores") {
        expect(box, "retick mutate --help | tr -s ' \\n' ' '", 0, "above 1, up to 100, or 0");
        expect(box, "retick mutate --min-score 1", 2, "above 1, up to 100, or 0");
    }
    SECTION("shards join to the whole, which alone is judged") {
        expect(box,
               "for i in 0 1 2; do retick mutate --min-score 50 --shard $i/3 --json s$i.json || "
               "exit; done",
               0);
        expect(box, "retick mutate --min-score 50 --json whole.json", 1);
        expect(box, "retick merge s2.json s0.json s1.json --json merged.json", 1,
               "6 mutants: 2 killed");
        CHECK(box.read("merged.json") == box.read("whole.json"));
        expect(box, "retick merge s0.json s1.json", 2, "1 of 3 shards missing");
        expect(box, "retick merge s?.json --junit x.xml", 2,
               "--junit is for results of 'retick check'");
        expect(box, "head -c 400 s2.json >cut.json; retick merge s0.json s1.json cut.json", 2,
               "cut off");
    }
}

TEST_CASE("each Esterel mutant has the verdict that check gives its text", "[quality]") {
    const Sandbox box;
    box.write("m.strl", kEveryOperator);
    expect(box,
           "echo 'A; B C; A V(1); C; A B; C; ; C; A; C; B; ; ; ; ; ; ; ; ; V(2) A; ; C A;' | "
           "retick record m.strl --inputs -",
           2, "division by zero");
    expect(box,
           "echo 'A; B C; A V(1); C; B; C; ; C; A; C; B; ; ; ; ; ; ; ; ; V(2); ; C; ; C A;' | "
           "retick record m.strl --inputs -",
           0);
    const Json result = agreeWithCheck(box, "m.strl");
    for (const char* status : {"killed", "survived", "invalid", "error"}) {
        CHECK(result["summary"][status] > 0);
    }
    for (const char* change :
         {"force the test true", "force the test false", "drop the operand 'not B'",
          "drop the emission of O", "change '>=' to '>'", "change the constant 2 to 3",
          "make the abort strong", "make the abort weak", "make it immediate", "make it delayed"}) {
        CHECK_THAT(result.dump(), contains(change));
    }
}

TEST_CASE("each S mutant has the verdict that check gives its text", "[quality]") {
    const Sandbox box;
    box.write("m.s", kPrioritized);
    expect(
        box,
        "echo 'N(1); A; A N(0); A; ; ; ; ; ; ; ; ; ; ; ; ; ; ; N(5); A; N(9); ;' | retick record "
        "m.s --inputs -",
        0);
    const Json result = agreeWithCheck(box, "m.s");
    CHECK(changesWith(result, "endless").contains("14:force the test true"));
    CHECK(result["summary"]["survived"] > 0);
}

TEST_CASE("generate kills what can be killed, and proves the rest equivalent", "[quality]") {
    const Sandbox box;
    box.write("m.strl", R"(module M:
input A, B; output O, P;
relation A # B;
loop
  present [A and B] then emit P end;
  present A then emit O end;
  pause
end
|| await 40 B; emit P
end module
)");
    const std::string mine = "% mine\nA\n% Output: O\n;\n";
    box.write("m.eso", mine);
    const Run run = expect(box, "retick generate m.strl --json g.json", 0, "present behaviour");
    CHECK_THAT(run.out, contains("impossible: line 5: reach the emission"));
    const Json generated = Json::parse(box.read("g.json"));
    const std::set<std::string> equivalent{"5:force the test false", "5:drop the emission of P"};
    CHECK(changesWith(generated, "equivalent") == equivalent);
    CHECK(changesWith(jsonOf(box, "mutate"), "survived") == equivalent);
    CHECK(jsonOf(box, "mutate --prove --min-score 100")["summary"]["equivalent"] == 2);
    const std::string traces = box.read("m.eso");
    CHECK(traces.starts_with(mine));
    CHECK_THAT(traces, contains("% catches line"));
    CHECK(resultOf(box)["summary"]["ticks"] < 50);
    expect(box, "retick generate m.strl", 0, "nothing new");

    box.write("m.eso", mine);
    expect(box, "retick generate m.strl -j 3", 0);
    CHECK(box.read("m.eso") == traces);
}

TEST_CASE("generate finds exact inputs, and keeps to a stated range", "[quality]") {
    const Sandbox box;
    box.write("lock.strl", lock("emit OPEN"));
    CHECK(jsonOf(box, "generate lock.strl")["summary"]["survived"] == 0);
    CHECK_THAT(box.read("lock.eso"), contains("% Output: OPEN"));

    box.write("m.strl",
              "module M: input N : integer; output O, P;\nevery N do\nif ?N = 7000 then emit O "
              "end;\nif ?N > 9000 then emit P end\nend end module\n");
    const Json unbounded = jsonOf(box, "generate m.strl --budget 200000");
    CHECK(unbounded["summary"]["survived"] == 0);
    box.write(
        "retick.json",
        R"({"models": "m.strl", "signals": {"N": {"dir": "in", "type": "int", "range": [6990, 7010]}},
        "chain": [{"use": "replay"}, {"use": "esterel"}, {"use": "validate"}]})");
    CHECK(changesWith(jsonOf(box, "generate m.strl --trace-file new.eso"), "equivalent")
              .contains("4:drop the emission of P"));
    expect(box, "grep -o 'N([^)]*)' new.eso | grep -vE '^N.(699.|700.|7010).$'", 1);
}

TEST_CASE("generate keeps its traces short, and says what that leaves out", "[quality]") {
    const Sandbox box;
    box.write(
        "m.strl",
        "module M: input A; output O, P;\nawait A; emit O;\nawait 2000 tick; emit P end module\n");
    expect(box, "retick generate m.strl", 0, "needs more ticks: drop the emission of P");
    CHECK(resultOf(box)["summary"]["ticks"] < 20);
    CHECK(changesWith(jsonOf(box, "mutate"), "killed").contains("2:drop the emission of O"));
    CHECK(jsonOf(box, "generate m.strl --max-ticks 3000")["summary"]["survived"] == 0);
}

TEST_CASE("generate gets past ticks that never end", "[quality]") {
    const Sandbox box;
    box.write("m.s", R"(synchronous program Up (1)
input signal A;
output signal O;
int n = 0;
state (top) { if (A) { emit(O); }; n = 0; }
state (count) { n = n + 1; if (n < 3) { trans(count); }; pause(); trans(top); }
)");
    const Json result = jsonOf(box, "generate m.s --budget 100000");
    CHECK(changesWith(result, "endless").contains("6:force the test true"));
    CHECK(changesWith(result, "killed").contains("5:drop the emission of O"));
}

TEST_CASE("generate claims no equivalence without a whole search", "[quality]") {
    const Sandbox box;
    box.write("m.strl", "module M: input A; output O; await 1000000 A; emit O end module\n");
    const Json result = jsonOf(box, "generate m.strl --budget 20000");
    CHECK(result["summary"]["equivalent"] == 0);
    CHECK(changesWith(result, "survived").contains("1:drop the emission of O"));
}

TEST_CASE("a mutant that breaks causality without running is not equivalent", "[quality]") {
    const Sandbox box;
    box.write("m.strl", R"(module M: input A, B; output O; relation A # B;
signal S in present S then
  present [A and B] then emit S end
end end; emit O end module
)");
    CHECK(
        changesWith(jsonOf(box, "generate m.strl"), "survived").contains("3:drop the operand 'B'"));
}

TEST_CASE("a model that is not steady kills no mutants", "[quality]") {
    const Sandbox box;
    box.write("m.strl", kGate);
    box.write("m.eso", "% Output: A O\n;\n");
    box.write("env.sh", R"sh(echo x >>starts; read -r line
if [ "$(wc -l <starts)" -le 2 ]; then echo '{"A":true}'; else echo '{}'; fi)sh");
    box.write("retick.json", R"({"models": "*.strl", "chain": [{"use": "replay"},
        {"use": "exec", "model": "env.sh", "command": ["sh", "{model}"]}, {"use": "esterel"},
        {"use": "validate"}]})");
    expect(box, "retick mutate", 2, "trace 0 passes, but not when it runs again");
}

TEST_CASE("mutate and compare see the end of a trace that is too long to hold", "[quality]") {
    const Sandbox box;
    const std::string model = R"(module M: input A, B; output O, P;
        sustain O || await B; emit P end module)";
    box.write("m.strl", model);
    // In memory, these ticks would take 72 MB.
    box.run(
        R"({ printf '! reset;\n%% Output: O;\n! reset;\n'; yes $'A % Output: O;' | head -n 1000000
                 printf 'B %% Output: O P;\n'; } >m.eso)");
    const Json result = jsonOf(box, "mutate m.strl");
    const auto dropped =
        std::ranges::find(result.at("mutants"), "drop the emission of P",
                          [](const Json& mutant) { return mutant["change"].get<std::string>(); });
    REQUIRE(dropped != result.at("mutants").end());
    CHECK(dropped->at("status") == "killed");
    CHECK(dropped->at("trace") == 1);
    CHECK(dropped->at("tick") == 1'000'000);

    box.write("other/m.strl", "module M: input A, B; output O, P; sustain O end module");
    expect(box, "retick compare m.strl --against other/m.strl --budget 1", 1,
           "Found in trace 1 of m.eso");
    box.write("other/m.strl", model);
    expect(box, "retick compare m.strl --against other/m.strl --budget 1", 0,
           "no difference found in 1,0");
}

TEST_CASE("compare refuses a damaged file of inputs", "[quality]") {
    const Sandbox box;
    box.write("m.strl", kGate);
    box.write("in/inputs.csv", "A,B\n1,0\nmaybe,0\n");
    box.write("m.csv", "O\n1\n0\n");
    box.write("retick.json",
              R"({"models": "*.strl", "chain": [{"use": "replay", "file": "in/inputs.csv"},
        {"use": "replay"}, {"use": "esterel"}, {"use": "validate"}]})");
    expect(box, "retick compare m.strl --against m.strl", 2, "inputs.csv:3");
}

TEST_CASE("generate tells apart invalid mutants and the model's own faults", "[quality]") {
    const Sandbox box;
    box.write("m.strl",
              "module M: input A, N : integer; output O : integer;\nloop await N; emit O(6 / (?N - "
              "2)) end end module\n");
    const Run run = expect(box, "retick generate m.strl --budget 200000", 0, "inputs: ; N(2);");
    CHECK_THAT(run.out, contains("division by zero") && contains("1 invalid"));
    expect(box, "retick check", 0);
}

TEST_CASE("compare shrinks a difference that needs five exact ticks", "[quality]") {
    const Sandbox box;
    box.write("a.strl", lock("emit OPEN"));
    box.write("b.strl", lock("nothing"));
    SECTION("between two Esterel models") {
        const Run run = expect(box, "retick compare a.strl --against b.strl --save a.eso", 1, kKey);
        CHECK_THAT(run.out, contains("a.strl gives OPEN, b.strl gives no OPEN"));
        expect(box, "retick check a.strl", 0, "5 ticks");
        expect(box, "retick check b.strl --trace-file a.eso", 1, "tick 4");
    }
    SECTION("from a long recorded trace") {
        expect(box,
               "echo 'A B; C; H; ; A B C; A B; A B; A B; C; D H; E; F G; A; B;' | retick record "
               "a.strl --inputs -",
               0);
        CHECK_THAT(expect(box, "retick compare a.strl --against b.strl", 1, kKey).out,
                   contains("Found in trace 0 of a.eso. No tick"));
    }
    SECTION("where only the C model knows the way") {
        if (available("clang")) {
            writeCLock(box, "1");
            box.write("shut.strl",
                      "module M: input A, B, C, D, E, F, G, H; output OPEN; halt end module\n");
            expect(box, "retick compare shut.strl --against c/lock.c --seconds 900", 1, kKey);
            expect(box,
                   "retick generate c/lock.c --budget 3000000 --seconds 900 && grep -c 'OPEN(1)' "
                   "c/lock.eso",
                   0);
        }
    }
    SECTION("between an Esterel and a C model") {
        writeCLock(box, "0");
        expect(box, "retick compare a.strl --against c/lock.c", 1, kKey);
        expect(box, "retick compare c/lock.c --against a.strl --save c.eso", 1, kKey);
        expect(box, "retick check c/lock.c --trace-file c.eso", 0, "5 ticks");
        const Run run = expect(box, "retick compare b.strl --against c/lock.c --budget 100000", 0,
                               "That is no proof");
        CHECK_THAT(run.out, !contains("equivalent"));
    }
}

TEST_CASE("compare says equivalent only after it has tried everything", "[quality]") {
    const Sandbox box;
    box.write("a.strl", "module M: input A; output O; loop await 2 A; emit O end end module\n");
    box.write("b.strl",
              "module M: input A; output O; loop await A; await A; emit O end end module\n");
    expect(box, "retick compare a.strl --against b.strl", 0, "equivalent: ");

    box.write("far.strl",
              "module M: input A; output O; abort loop await 2 A; emit O end when 900000 tick end "
              "module\n");
    CHECK_THAT(expect(box, "retick compare a.strl --against far.strl --budget 9000", 0,
                      "no difference found")
                   .out,
               !contains("equivalent"));
    box.write("n.strl",
              "module M: input N : integer; output O; every N do emit O end end module\n");
    expect(box, "retick compare n.strl --against n.strl --budget 9000", 0,
           "'N' has too many values");
    expect(box, "retick compare a.strl --against n.strl", 2,
           "a.strl has the input 'A', but n.strl has not");
    box.write("mute.strl", "module M: input A; halt end module\n");
    expect(box, "retick compare mute.strl --against mute.strl", 2, "nothing was compared");
    expect(box, "retick compare mute.strl --against a.strl", 1,
           "mute.strl gives no O, a.strl gives O");
    box.write("errs.strl",
              "module M: input A; output O; await 2 A; signal S in present S else emit S end end "
              "end module\n");
    expect(box, "retick compare a.strl --against errs.strl", 2, "only errs.strl errs, at tick 2");
    expect(box, "retick compare errs.strl --against a.strl", 2, "only errs.strl errs, at tick 2");
}

TEST_CASE("compare names the inputs that only one model takes", "[quality]") {
    const Sandbox box;
    const auto bothWays = [&](const std::string& one, const std::string& other, const char* line) {
        for (const auto& [model, against] : {std::pair(one, other), {other, one}}) {
            const std::string command =
                fmt::format("retick compare {} --against {} --budget 9000", model, against);
            CHECK_THAT(expect(box, command, 0, line).out, !contains("equivalent"));
        }
    };
    const auto write = [&](const char* file, const std::string& inputs) {
        box.write(file, "module M: output O; input " + inputs + "; halt end module\n");
    };
    SECTION("by type") {
        write("int.strl", "N : integer");
        write("bool.strl", "N : boolean");
        bothWays("int.strl", "bool.strl", "Left out: int.strl takes 'N' as a signed");
    }
    SECTION("by relation") {
        write("free.strl", "A, B");
        write("ab.strl", "A, B; relation A # B");
        write("ba.strl", "A, B; relation B # A");
        write("implies.strl", "A, B; relation A => B");
        bothWays("free.strl", "ab.strl", "Left out: free.strl has no relation A # B");
        bothWays("free.strl", "implies.strl", "Left out: free.strl has no relation A => B");
        expect(box, "retick compare ab.strl --against ba.strl", 0, "equivalent: ");
    }
    SECTION("by range") {
        for (const auto& [folder, range] : {std::pair("a", "0, 5"), {"b", "3, 9"}, {"c", "7, 9"}}) {
            write((folder + std::string("/m.strl")).c_str(), "N : integer");
            box.write(folder + std::string("/retick.json"),
                      R"({"models": "*.strl", "chain": [{"use": "replay"}, {"use": "esterel"},
                {"use": "validate"}], "signals": {"N": {"dir": "in", "type": "int", "range": [)" +
                          std::string(range) + "]}}}");
        }
        bothWays("a/m.strl", "b/m.strl", "from 3 to 5");
        expect(box, "retick compare a/m.strl --against c/m.strl", 2, "no value in common");
        expect(box, "retick compare a/m.strl --against a/m.strl", 0, "equivalent: ");
    }
    SECTION("by width or sign") {
        const auto declare = [&](const std::string& folder, const std::string& type) {
            box.write(folder + "/m.v", "module m(input clk, input " + type +
                                           " n, output o); assign o = n[0]; endmodule\n");
        };
        if (available("verilator")) {
            declare("a", "[3:0]");
            declare("b", "signed [5:0]");
            bothWays("a/m.v", "b/m.v", "b/m.v takes 'n' as a signed 6-bit integer");
        }
    }
}

TEST_CASE("compare gives one verdict, whichever model comes first", "[quality]") {
    const Sandbox box;
    const auto write = [&](const char* file, const std::string& type, const std::string& body) {
        box.write(file, "module M: input A; output O" + type + "; loop " + body +
                            " each tick end module\n");
    };
    const auto differ = [&](const std::string& one, const std::string& other) {
        expect(box, "retick compare a.strl --against b.strl", 1,
               "a.strl gives " + one + ", b.strl gives " + other);
        expect(box, "retick compare b.strl --against a.strl", 1,
               "b.strl gives " + other + ", a.strl gives " + one);
    };
    write("a.strl", "", "nothing");
    write("b.strl", " : integer", "emit O(0)");
    differ("no O", "O(0)");
    write("b.strl", " : boolean", "emit O(false)");
    differ("no O", "O(false)");
    box.write("a.strl", "module M: input A; output P; halt end module\n");
    differ("no O", "O(false)");
    write("a.strl", "", "emit O");
    write("b.strl", " : integer", "emit O(-5)");
    differ("O", "O(-5)");
    write("a.strl", " : double", "emit O(0.1)");
    write("b.strl", " : float", "emit O(0.1f)");
    differ("O(0.1)", "O(0.1)");
    write("a.strl", " : double", "emit O(0.5)");
    write("b.strl", " : float", "emit O(0.5f)");
    expect(box, "retick compare a.strl --against b.strl", 0, "equivalent: ");
}

TEST_CASE("compare invents no value for an output that a model lacks", "[quality]") {
    const Sandbox box;
    box.write("a.strl", "module M: input A, B, C, D, E, F, G, H; output P; halt end module\n");
    writeCLock(box, "0");
    expect(box, "retick compare a.strl --against c/lock.c", 1,
           "a.strl gives no OPEN, c/lock.c gives OPEN(0) (a.strl has no such output)");
    box.write("b.strl", lock("nothing"));
    expect(box, "retick compare c/lock.c --against b.strl --budget 9000", 0, "no difference found");
}

TEST_CASE("compare takes a program, or another implementation", "[quality]") {
    const Sandbox box;
    box.write("m.s", kEcho);
    box.write(
        "m.sh",
        R"(while read -r line; do case $line in *A*) echo '{"B":true}';; *) echo '{}';; esac; done)");
    expect(box, "retick compare m.s --against m.sh --exec 'sh {model}'", 1, "inputs: N(0);\n");
    box.write(
        "retick.json",
        R"({"models": "*.s", "chain": [{"use": "replay"}, {"use": "implementation"}, {"use": "validate"}],
        "implementations": {"plain": {"use": "s"}, "shell": {"use": "exec", "command": ["sh", "{stem}.sh"]}}})");
    expect(box, "retick compare m.s --against shell", 1,
           "m.s [plain] gives M(1), m.s [shell] gives no M");
}

TEST_CASE("Ctrl-C ends a search with what it has", "[quality]") {
    const Sandbox box;
    box.write("m.sh", R"sh(echo x >>starts; [ "$(wc -l <starts)" = 30 ] && kill -INT $PPID
while read -r line; do case $line in *A*) echo '{"O":true}';; *) echo '{}';; esac; done)sh");
    writeSchedule(box, kShellLink,
                  R"("models": "*.sh", "signals": {"A": {"dir": "in", "type": "pure"},
        "O": {"dir": "out", "type": "pure"}, "NEVER": {"dir": "out", "type": "pure"}},)");
    SECTION("compare") {
        const Run run = expect(box, "retick compare m.sh --against m.sh -j 1 --budget 1000000000",
                               2, "interrupted");
        CHECK_THAT(run.out, contains("no difference found in"));
    }
    SECTION("generate") {
        expect(box, "retick generate m.sh -j 1 --budget 1000000000", 2, "added trace 0");
        expect(box, "retick check", 0);
    }
}

}  // namespace retick::test
