// record --live, with a shell as the running program.
#include "tests/support/catch.h"
#include "tests/support/processes.h"
#include "tests/support/schedules.h"

namespace retick::test {
namespace {

const std::string kRequest = "{\"A\":true}\n";
const std::string kAnswer = "{\"O\":true}\n";

void writeModel(const Sandbox& box, const std::string& model = steadyModel()) {
    writeSchedule(box);
    box.write("m.sh", "echo $$ >pid\n" + model);
}

}  // namespace

TEST_CASE("A live recording answers each tick, and replays", "[live]") {
    const Sandbox box;
    box.copy("examples/python");
    const std::string before = box.read("turnstile.eso");
    const Run run =
        box.run("retick record turnstile.py --live",
                "{\"COIN\":30}\r\n{\"PUSH\":true,\"COIN\":null}\n{\"COIN\":20,\"PUSH\":true}");
    CHECK(run.status == 0);
    CHECK(run.out == "{}\n{\"MISSING\":20}\n{\"TURN\":true}\n");
    CHECK(run.err == "turnstile.eso: recorded trace 2 with 3 ticks\n");
    CHECK(box.read("turnstile.eso") == before +
                                           "! reset;\nCOIN(30)\n% Output:\n;\nPUSH\n% Output: "
                                           "MISSING(20)\n;\nCOIN(20) PUSH\n% Output: TURN\n;\n");
    CHECK(box.run("retick check").status == 0);
}

TEST_CASE("A live recording keeps its ticks however it is stopped", "[live]") {
    const std::string signal = GENERATE("INT", "TERM", "HUP", "KILL");
    const std::string hang = GENERATE(":", "echo yes >hangs; sleep 100");
    CAPTURE(signal, hang);
    const Sandbox box;
    writeModel(box, steadyModel(3, hang));
    const Run run = box.run(R"(set -m; mkfifo requests answers
        retick record m.sh --live <requests >answers &
        exec 3>requests 4<answers
        for _ in 1 2 3; do echo '{"A":true}' >&3; read -r answer <&4; echo "$answer"; done
        printf '{"A":' >&3
        )" + (hang == ":" ? "" : "echo 'true}' >&3\n" + awaitFile("hangs")) +
                            "kill -" + signal + " -- -$!; cat <&4; wait $!");
    CHECK(run.status == (signal == "KILL" ? 137 : 0));
    CHECK(run.out == kAnswer + kAnswer + kAnswer);
    CHECK(box.read("m.eso") == steadyTrace(3));
    CHECK(endsSoon(std::stoi(box.read("pid"))));
}

TEST_CASE("A live recording keeps the ticks before a fault of either side", "[live]") {
    const auto [action, third, message] = GENERATE(table<std::string, std::string, std::string>({
        {"exit 3", kRequest, "exited with status 3"},
        {"echo garbage", kRequest, "garbage"},
        {":", "{\"A\":tr", "standard input:3:"},
        {":", "garbage\n" + kRequest, "standard input:3:1"},
    }));
    const Sandbox box;
    writeModel(box, steadyModel(2, action));
    const Run run = box.run("retick record m.sh --live", kRequest + kRequest + third);
    CHECK(run.status == 2);
    CHECK(run.out == kAnswer + kAnswer);
    CHECK_THAT(run.err, contains(message) && contains("recorded trace 0 with 2 ticks"));
    CHECK(box.read("m.eso") == steadyTrace(2));
}

TEST_CASE("A live recording keeps the tick whose answer nobody reads", "[live]") {
    const Sandbox box;
    writeModel(box, awaitFile("closed") + steadyModel());
    const Run run =
        box.run("set -o pipefail; retick record m.sh --live | { exec <&-; echo yes >closed; }",
                kRequest + kRequest);
    CHECK(run.status == 2);
    CHECK(box.read("m.eso") == steadyTrace(1));
}

TEST_CASE("A live recording that could not be kept does not start", "[live]") {
    const auto [old, options] = GENERATE(table<std::string, std::string>({
        {steadyTrace(1), "--replace 1"},
        {steadyTrace(1), "--random 5"},
        {steadyTrace(1), "--trace-file -"},
        {"! reset;\nA\n% Output: O\n", ""},
    }));
    const Sandbox box;
    writeModel(box);
    box.write("m.eso", old);
    const Run run = box.run("retick record m.sh --live " + options, kRequest);
    CHECK(run.status == 2);
    CHECK(run.out.empty());
    CHECK(box.read("m.eso") == old);
}

TEST_CASE("A live run with no tick records nothing", "[live]") {
    const Sandbox box;
    writeModel(box);
    CHECK(box.run("retick record m.sh --live").status == 2);
    CHECK_FALSE(std::filesystem::exists(box.path("m.eso")));
}

}  // namespace retick::test
