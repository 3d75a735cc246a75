#include <pugixml.hpp>

#include "tests/support/suite.h"

namespace retick::test {

TEST_CASE("the JSON result has the keys of the contract", "[reports]") {
    const Sandbox box;
    writePair(box, "m", std::string(kGoodTrace) + kBadTrace);
    box.write("retick.json", scheduleText());
    nlohmann::json result = resultOf(box);
    CHECK(result["version"] == 1);
    CHECK(
        result["summary"] ==
        R"({"cases": 2, "pass": 1, "fail": 1, "error": 0, "xfail": 0, "skip": 0, "ticks": 4, "values": 8, "untraced": 0, "unowned": 0})"_json);
    result["cases"][1].erase("details");
    CHECK(
        result["cases"][1] ==
        R"j({"schedule": "retick.json", "model": "m.s", "trace_file": "m.eso", "trace": 1, "verdict": "fail", "ticks": 2,
        "values": 4, "message": "m.eso:13:11: trace 1, tick 1: expected M(3), observed M(2)",
        "divergence": {"tick": 1, "line": 13, "signals": [
            {"name": "M", "expected": {"present": true, "value": 3}, "observed": {"present": true, "value": 2}}]}})j"_json);
}

TEST_CASE("JUnit's message alone tells the failure, and names stay text", "[reports]") {
    const Sandbox box;
    writePair(box, "<a&\"\x01\xff>", kBadTrace);
    writePair(box, "b");
    box.write("c.s", kEcho);
    const Run run = box.run("retick check --junit -");
    pugi::xml_document document;
    REQUIRE(document.load_string(run.out.c_str()));
    const pugi::xml_node suite = document.child("testsuites").child("testsuite");
    CHECK(suite.attribute("tests").as_int() == 3);
    CHECK(suite.attribute("failures").as_int() == 1);
    CHECK(suite.attribute("errors").as_int() == 1);
    CHECK_THAT(suite.child("testcase").child("failure").attribute("message").value(),
               contains(">.eso:6:11: trace 0, tick 1: expected M(3), observed M(2)"));
    expect(box,
           "retick check --junit - | python3 -c 'import sys, xml.dom.minidom as m; "
           "m.parse(sys.stdin.buffer)'",
           0);
    expect(box, "retick check --filter none --junit - 2>/dev/null", 2,
           "<error message=\"error: nothing was checked");
}

TEST_CASE("a report that cannot be written is an error", "[reports]") {
    const Sandbox box;
    writePair(box, "m");
    expect(box, "retick check --json m.s/result.json", 2, "result.json");
    expect(box, "retick check --junit /dev/full", 2, "No space left");
    expect(box, "retick check >/dev/full", 2, "No space left");
    expect(box, "mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; retick check >&4", 2, "output was closed");
}

TEST_CASE("colour shows on a terminal only, unless NO_COLOR is set", "[reports]") {
    const Sandbox box;
    writePair(box, "m", kBadTrace);
    const std::string onTerminal =
        "TERM=xterm python3 -c 'import pty; pty.spawn([\"retick\", \"check\"])'";
    expect(box, "NO_COLOR= " + onTerminal, 0, "\x1b[1;31mFAIL");
    CHECK(expect(box, "NO_COLOR=1 " + onTerminal, 0, "FAIL").out.find("\x1b[1") ==
          std::string::npos);
}

TEST_CASE("in GitHub Actions a failure is an annotation", "[reports]") {
    const Sandbox box;
    writePair(box, "sub/a,b%", kBadTrace);
    expect(box, "export GITHUB_WORKSPACE=$PWD; cd sub; GITHUB_ACTIONS=true retick check", 1,
           "\n::error file=sub/a%2Cb%25.eso,line=6,col=11,title=retick%3A "
           "a%2Cb%25.s::a,b%25.eso:6:11: trace 0, tick 1: expected M(3)");
}

TEST_CASE("the schema takes every example's schedule, and no misspelt key", "[reports]") {
    const Sandbox box;
    box.copy("examples", "examples");
    box.copy("docs/retick.schema.json", "schema.json");
    box.write("validate.py", R"(import json, pathlib, re, sys, jsonschema
schema = json.load(open("schema.json"))
for name in sys.argv[1:]:
    text = re.sub(r'("(?:\\.|[^"\\])*")|//.*', lambda m: m[1] or "", pathlib.Path(name).read_text())
    print(name, flush=True)
    jsonschema.validate(json.loads(text), schema)
)");
    box.write("bad.json", scheduleText(R"(, "ignor": [])"));
    // Debian's modules are for Debian's interpreter, which need not come first on the path.
    expect(box, "command -p python3 validate.py $(find examples -name retick.json)", 0,
           "examples/wrong/retick.json");
    expect(box, "command -p python3 validate.py bad.json", 1, "'ignor' was unexpected");
}

}  // namespace retick::test
