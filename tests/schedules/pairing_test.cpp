// Which files are models, which traces they own, and which schedule applies.
#include "schedules/suite/path_filter.h"
#include "tests/support/suite.h"

namespace retick::test {

TEST_CASE("globs follow the rules of .gitignore", "[pairing]") {
    const auto matches = [](const std::vector<std::string>& globs, const char* path) {
        return PathFilter(globs).matches(path);
    };
    CHECK(matches({"*.py"}, "a/b/m.py"));
    CHECK_FALSE(matches({"*.py"}, "m.pyc"));
    CHECK(matches({"a/*.py"}, "a/m.py"));
    CHECK_FALSE(matches({"a/*.py"}, "a/b/m.py"));
    CHECK_FALSE(matches({"a/*.py"}, "x/a/m.py"));
    CHECK_FALSE(matches({"/m.py"}, "a/m.py"));
    CHECK(matches({"lib/**"}, "lib/a/m.py"));
    CHECK(matches({"a/**/m.py"}, "a/m.py"));
    CHECK(matches({"lib"}, "x/lib/m.py"));
    CHECK_FALSE(matches({"lib/"}, "lib"));
    CHECK(matches({"m[0-9]?.s"}, "m1x.s"));
    CHECK_FALSE(matches({"*.py", "!keep.py"}, "keep.py"));
}

TEST_CASE("the longest model name owns a trace, in its own folder", "[pairing]") {
    const Sandbox box;
    writePair(box, "m");
    box.write("m.slow.ESO", kGoodTrace);
    writePair(box, "m.fast");
    box.write("m.fast.2.eso", kGoodTrace);
    box.write("m.esi", "A;");
    box.write("notes.csv", "a,b\n");
    writePair(box, "deep/er/m");
    writePair(box, ".hidden/m", kBadTrace);
    const nlohmann::json result = resultOf(box);
    std::string pairs;
    for (const nlohmann::json& one : result["cases"]) {
        pairs += one["model"].get<std::string>() + "<" + one["trace_file"].get<std::string>() + " ";
    }
    CHECK(pairs ==
          "deep/er/m.s<deep/er/m.eso m.fast.s<m.fast.2.eso m.fast.s<m.fast.eso m.s<m.eso "
          "m.s<m.slow.ESO ");
    CHECK(verdictsOf(box, "m.slow.ESO") == "m.slow.ESO:pass");
    CHECK(verdictsOf(box, "m.s m.eso ./m.s") == "m.eso:pass m.slow.ESO:pass");
    CHECK(verdictsOf(box, "--filter '*.2.eso'") == "m.fast.2.eso:pass");
    CHECK(verdictsOf(box, "m.s --trace-file .hidden/m.eso") == ".hidden/m.eso:fail");
    expect(box, "retick list m.s", 0,
           "m.s  replay -> s -> validate\n  m.eso  1 trace\n  m.slow.ESO  1 trace\n");
}

TEST_CASE("a model with no trace and a trace with no model are errors", "[pairing]") {
    const Sandbox box;
    writePair(box, "m");
    box.write("lamp.s", kEcho);
    box.write("lmap.eso", kGoodTrace);
    CHECK(verdictsOf(box) == "lamp.s:error lmap.eso:error m.eso:pass");
    expect(box, "retick check", 2, "retick record lamp.s --random");
    expect(box, "retick list", 2, "did you mean 'lamp'?");
    box.write("retick.json", scheduleText("", R"(, "exclude": ["lamp.s", "lmap.eso"])"));
    CHECK(verdictsOf(box) == "m.eso:pass");
}

TEST_CASE("without a schedule, what may be no model is only counted", "[pairing]") {
    const Sandbox box;
    writePair(box, "m");
    box.write("adder.v", "module adder; endmodule\n");
    box.write("boot/start.s", "nop\n");
    expect(box, "retick check", 0, "2 files with no trace");
    expect(box, "retick check m.s boot/start.s", 2, "the model has no trace");
    box.write("retick.json", scheduleText());
    expect(box, "retick check", 2, "boot/start.s");
}

TEST_CASE("the nearest schedule wins, and the search stops at the repository's root", "[pairing]") {
    const Sandbox box;
    box.write("retick.json", scheduleText(R"(, "ignore": ["M"])"));
    writePair(box, "a/m", kBadTrace);
    writePair(box, "b/m", kBadTrace);
    box.write("b/retick.json", scheduleText());
    CHECK(verdictsOf(box) == "a/m.eso:pass b/m.eso:fail");
    CHECK(verdictsOf(box, "--schedule retick.json b") == "b/m.eso:pass");
    expect(box, "retick check a/m.s", 0);
    expect(box, "cd a && retick check", 1);
    expect(box, "mkdir .git && cd a && retick check", 0);
    expect(box, "mkdir a/.git && retick check a", 1);
}

TEST_CASE("a schedule's traces take the place of pairing by name", "[pairing]") {
    const Sandbox box;
    box.write("m.s", kEcho);
    box.write("logs/m/1.eso", kGoodTrace);
    box.write("logs/m/2.eso", kBadTrace);
    box.write("retick.json", scheduleText("", R"(, "traces": ["logs/{stem}/*.eso"])"));
    CHECK(verdictsOf(box) == "logs/m/1.eso:pass logs/m/2.eso:fail");
    box.write("retick.json",
              scheduleText("", R"(, "traces": ["logs/{stem}/*.eso", "nigthly/*.csv"])"));
    expect(box, "retick check", 2, "this pattern matches no trace file");
}

TEST_CASE("loops of symbolic links end, and a broken link to a trace is an error", "[pairing]") {
    const Sandbox box;
    writePair(box, "a/m");
    expect(box, "ln -s .. a/up && ln -s . self && ln -s a twin && ln -s knot knot", 0);
    CHECK(verdictsOf(box) == "a/m.eso:pass");
    expect(box, "ln -s m.loop.eso a/m.loop.eso && retick check", 2, "m.loop.eso");
}

TEST_CASE("check writes nothing beside the models", "[pairing]") {
    const Sandbox box;
    writePair(box, "m", kBadTrace);
    CHECK(box.run("retick check >/dev/null; ls -A . \"$TMPDIR\" | grep -v :").out ==
          "m.eso\nm.s\n\n");
}

TEST_CASE("the order of the cases does not depend on the number of jobs", "[pairing]") {
    const Sandbox box;
    for (int model = 0; model < 30; ++model) {
        writePair(box, fmt::format("d{}/m{}", model % 3, model),
                  model % 4 == 0 ? kBadTrace : kGoodTrace);
    }
    std::string many;
    for (int trace = 0; trace < 20000; ++trace) {
        many += trace % 4999 == 0 ? kBadTrace : kGoodTrace;
    }
    writePair(box, "d1/many", many);
    expect(box, "retick check -j 1 --json one.json; retick check -j 4 --json four.json", 1,
           "13 failed, 20,017 passed");
    expect(box, "cmp one.json four.json", 0);
}

TEST_CASE("a folder of traces that cannot be searched is an error", "[pairing]") {
    const std::string glob = GENERATE("logs/*/*.eso", "logs/*/t.eso", "logs/**/t.eso");
    const Sandbox box;
    box.write("m.s", kEcho);
    box.write("logs/a/t.eso", kGoodTrace);
    box.write("logs/b/t.eso", kBadTrace);
    box.write("retick.json", scheduleText("", fmt::format(R"(, "traces": ["{}"])", glob)));
    expect(box, "retick check m.s", 1);
    // Root may read anything unless it gives those rights up.
    expect(box,
           "chmod 0 logs/b; rights=-dac_override,-dac_read_search\n"
           "$([ $EUID = 0 ] && echo setpriv --bounding-set=$rights --inh-caps=$rights) retick "
           "check m.s",
           2, "Permission denied");
    box.run("chmod 755 logs/b");
}

}  // namespace retick::test
