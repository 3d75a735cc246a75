#include "tests/support/suite.h"

namespace retick::test {

TEST_CASE("recording twice appends two traces, which find a later change", "[record]") {
    const Sandbox box;
    box.write("m.s", kEcho);
    expect(box, "echo 'A; ;' | retick record m.s --inputs -", 0,
           "m.eso: recorded trace 0 with 2 ticks");
    const std::string first = box.read("m.eso");
    expect(box, "echo '; A N(41);' | retick record m.s --inputs -", 0, "recorded trace 1");
    CHECK(box.read("m.eso").starts_with(first));
    CHECK_THAT(box.read("m.eso"), contains("B M(42)"));
    expect(box, "retick check", 0, "2 passed");
    expect(box, "sed -i 's/+ 1/+ 2/' m.s && retick check", 1, "trace 1, tick 1");
}

TEST_CASE("a difference in the last tick of a million is found", "[record]") {
    const Sandbox box;
    box.write("m.s", kEcho);
    expect(box, "{ yes 'A;' | head -n 999999; echo 'N(1);'; } | retick record m.s --inputs -", 0,
           "1,000,000 ticks");
    expect(box, "sed -i 's/+ 1/+ 2/' m.s && retick check", 1, "trace 0, tick 999999");
}

TEST_CASE("a seed gives the same random inputs again", "[record]") {
    const Sandbox box;
    box.write("m.s", kEcho);
    expect(box,
           "for n in a:1 b:1 c:2; do retick record m.s --random 50 --seed ${n#*:} --trace-file "
           "m.${n%:*}.eso; done",
           0);
    CHECK(box.read("m.a.eso") == box.read("m.b.eso"));
    CHECK(box.read("m.a.eso").substr(60) != box.read("m.c.eso").substr(60));
    expect(box, "retick record m.s --random 50 && retick check", 0, "4 passed; 200 ticks");
}

TEST_CASE("replacing a trace leaves the others byte for byte", "[record]") {
    const Sandbox box;
    const std::string kept = "! reset;\n%  odd   spacing\nA\n%Output:   B\n;\n";
    writePair(box, "m", kept + kBadTrace + kept);
    expect(box, "retick record m.s --inputs m.eso --trace 1 --replace 1 && retick check", 0,
           "3 passed");
    CHECK(box.read("m.eso").starts_with(kept));
    CHECK(box.read("m.eso").ends_with(kept));
}

TEST_CASE("a recording that fails leaves the trace file as it was", "[record]") {
    const Sandbox box;
    writePair(box, "m");
    expect(box, "echo 'A; A; !reset; A; X;' | retick record m.s --inputs -", 2,
           "<stdin>:1:18: error: the simulator has no input 'X'");
    expect(box, "echo 'A; A' | retick record m.s --inputs -", 2, "nothing was recorded");
    expect(box, "retick record m.s --inputs - </dev/null", 2, "no tick");
    expect(box, "retick record m.s --random 5 --replace 1", 2, "trace 1");
    expect(box, "echo 'A; !reset; A;' | retick record m.s --inputs - --replace 0", 2, "--trace N");
    expect(box,
           "mkfifo ../in.esi; retick record m.s --inputs ../in.esi & "
           "{ echo 'A;'; kill -TERM $!; } >../in.esi; wait $!",
           2, "nothing was recorded");
    expect(box, "retick record m.s", 2, "--random TICKS");
    expect(box, "retick record m.s --random 0", 2, "from 1 on");
    CHECK(box.read("m.eso") == kGoodTrace);
    CHECK(box.run("ls -A").out == "m.eso\nm.s\n");
}

TEST_CASE("a batch records each stimulus once, however it is spelt", "[record]") {
    const Sandbox box;
    box.write("a/m.s", kEcho);
    box.write("a/m.esi", "A N(1);\nA;\n");
    box.write("a/m.slow.esi", ";;\n! reset;\nN(2);\n");
    writePair(box, "b/m");
    expect(box, "retick record .", 0, "a/m.slow.eso: recorded traces 0 to 1 with 3 ticks");
    const std::string recorded = box.read("a/m.eso");
    box.write("a/m.esi", "N(1) A(true);\nA;\n");
    expect(box, "retick record .", 0, "a/m.eso: nothing new; 1 trace already recorded");
    CHECK(box.read("a/m.eso") == recorded);
    box.write("a/m.esi", "A; N(1) A;\n! reset;\nA N(1); A;\n");
    expect(box, "retick record a/m.s", 0,
           "recorded trace 1 with 2 ticks; 1 trace already recorded");
    expect(box, "retick check", 0, "5 passed");
}

TEST_CASE("init writes a schedule that works, and never overwrites one", "[record]") {
    const Sandbox box;
    writePair(box, "m");
    expect(box, "retick init && retick list && retick check", 0, "(schedule: retick.json)");
    expect(box, "retick init", 2, "exists already");
    box.write("p/it's.sh", "while read -r line; do echo \"$line\"; done\n");
    expect(
        box,
        R"(cd p && retick init --ext sh --exec 'sh "{model}"' && echo 'A;' | retick record "it's.sh" --inputs - && retick check)",
        0, "1 passed");
}

TEST_CASE("init picks the models and not their companions", "[record][init]") {
    const auto [files, models] =
        GENERATE(table<std::string, std::string>({{"door.c door.h", "*.c"},
                                                  {"door.cpp door.h", "*.cpp"},
                                                  {"m.py m.md m.eso", "*.py"},
                                                  {"m.s m.png m.abc m.eso", "*.s"},
                                                  {"m.s old.png old.eso", "*.s"},
                                                  {"m.strl m.c m.eso", "*.strl"},
                                                  {"m.s a.c b.c", "*.s"},
                                                  {"m.sh m.md m.eso helper.c", "*.sh"}}));
    const Sandbox box;
    expect(box, "touch " + files + " && retick init && cat retick.json", 0,
           R"("models": ")" + models + '"');
}

TEST_CASE("wrong usage exits with 2, and each help shows an example", "[record]") {
    const Sandbox box;
    writePair(box, "m");
    expect(box, "retick", 2, "Commands:");
    expect(box, "retick chekc", 2, "did you mean 'check'?");
    expect(box, "retick check --jsno x", 2, "did you mean '--json'?");
    for (const char* options :
         {"--trace -1", "--trace 1x", "-j 0", "--repeat 0", "--timeout 0", "--timeout nan",
          "--shard 2/2", "--shard 1", "--json ''", "--exec 'a | b'", "--exec '\"a'", "--on mars",
          "--shards 2", "--json - --junit -", "--json m.s"}) {
        expect(box, std::string("retick check ") + options, 2, "error: ");
    }
    CHECK(box.read("m.s") == kEcho);
    expect(box, "retick --version", 0, "retick 0.");
    expect(box, "retick check -v", 0, "checking m.s");
    expect(box,
           "set -e; for c in $(retick --help | sed -n '/^Commands/,/^$/s/^  "
           "\\([a-z]*\\).*/\\1/p'); do "
           "retick $c --help | grep -A9 '^Example:' | grep -q \"retick $c\"; echo $c; done",
           0, "merge");
}

}  // namespace retick::test
