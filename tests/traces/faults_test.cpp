// Whatever befalls record and accept, a trace file is whole: the old one or the new one.
#include <fmt/format.h>

#include <chrono>
#include <cstdlib>
#include <map>
#include <random>

#include "tests/support/catch.h"
#include "tests/support/sandbox.h"

using namespace retick::test;

namespace {

constexpr const char* kDoubler = R"(module Doubler:
input N : integer;
output X : integer;
every immediate N do emit X(?N * 2) end
end module
)";
constexpr const char* kRecord = "retick record m.strl --inputs .in.esi";
constexpr const char* kAccept = "retick accept m.strl --yes -j 1";

std::string traceOf(int input, int output, std::size_t ticks = 1) {
    std::string text = "! reset;\n";
    for (std::size_t tick = 0; tick < ticks; ++tick) {
        text += fmt::format("N({})\n% Output: X({})\n;\n", input, output);
    }
    return text;
}

/// A model with a failing trace, and what a command is to make of that file.
struct Change {
    Change(const std::string& line, std::size_t ticks) : command(line) {
        const std::string passing = traceOf(1, 2, ticks);
        before = traceOf(50, 5) + passing;
        after = line == kRecord ? before + traceOf(4, 8) : traceOf(50, 100) + passing;
        box.write("m.strl", kDoubler);
        box.write(".in.esi", "N(4);");
        box.write("m.eso", before);
    }

    std::string files() const { return box.run("LC_ALL=C ls -A . \"$TMPDIR\"").out; }

    Sandbox box;
    std::string command;
    std::string before;
    std::string after;
};

}  // namespace

TEST_CASE("A kill at any moment leaves the old trace file or the new one", "[faults]") {
    const char* wanted = std::getenv("RETICK_KILLS");
    const int kills = (wanted == nullptr ? 40 : std::stoi(wanted)) / 4;
    const Change change(GENERATE(kRecord, kAccept), 40'000);
    const bool hasHardLink = GENERATE(false, true);
    const Sandbox& box = change.box;
    box.run(hasHardLink ? "chmod 640 m.eso; ln m.eso .other" : "chmod 640 m.eso");
    const std::string files = change.files();

    const auto start = std::chrono::steady_clock::now();
    REQUIRE(box.run(change.command).status == 0);
    std::chrono::duration<double> span = std::chrono::steady_clock::now() - start;
    std::mt19937 random(1);
    for (int killed = 0; killed < kills;) {
        box.write("m.eso", change.before);
        const double delay = std::uniform_real_distribution(0.0, span.count())(random);
        // The lock is held until a change that has begun is complete.
        const Run run = box.run(fmt::format(
            "{} & sleep {:f}; kill -9 $!; wait $!; status=$?; flock m.eso true; exit $status",
            change.command, delay));
        const std::string now = box.read("m.eso");
        CAPTURE(change.command, delay, run.all());
        REQUIRE((run.status == 0 || run.status == 128 + 9));
        REQUIRE((now == change.after || (now == change.before && run.status != 0)));
        REQUIRE(change.files() == files);
        REQUIRE(box.run("stat -c '%a %h' m.eso").out == (hasHardLink ? "640 2\n" : "640 1\n"));
        killed += run.status == 0 ? 0 : 1;
        span *= run.status == 0 ? 0.9 : 1.02;
    }
}

TEST_CASE("A write that fails leaves the trace file as it was", "[faults]") {
    const Change change(GENERATE(kRecord, kAccept), 10'000);
    const Sandbox& box = change.box;
    const std::string files = change.files();
    // Root may write anywhere unless it gives that right up.
    const std::string asUser =
        "$([ $EUID = 0 ] && echo setpriv --bounding-set=-dac_override --inh-caps=-dac_override) ";
    const auto [setUp, message] = GENERATE_REF(table<std::string, std::string>({
        {"ulimit -f 100; ", "File too large"},
        {"chmod 555 .; " + asUser, "Permission denied"},
        {"chmod 444 m.eso; " + asUser, "Permission denied"},
    }));
    const Run run = box.run(setUp + change.command);
    box.run("chmod 755 .");
    CAPTURE(setUp, change.command);
    CHECK(run.status == 2);
    CHECK_THAT(run.all(), contains("cannot write 'm.eso': " + message));
    CHECK((box.read("m.eso") == change.before));
    CHECK(change.files() == files);
}

TEST_CASE("A full disk leaves the trace file as it was", "[faults]") {
    const Change change(GENERATE(kRecord, kAccept), 10'000);
    const Sandbox& box = change.box;
    if (box.run("unshare -Urm true").status != 0) {
        WARN("SKIPPED: this system allows no mount namespace, in which to fill a small disk");
        return;
    }
    box.write(".full.sh",
              "mkdir disk && mount -t tmpfs -o size=300k none disk && "
              "cp m.strl m.eso .in.esi disk && cd disk || exit\n" +
                  change.command + "; echo exit $?; cmp m.eso ../m.eso && LC_ALL=C ls -A");
    const Run run = box.run("unshare -Urm bash .full.sh");
    CHECK_THAT(run.all(), contains("cannot write 'm.eso': No space left on device"));
    CHECK(run.out.ends_with("exit 2\n.in.esi\nm.eso\nm.strl\n"));
}

TEST_CASE("Eight writers on one trace file lose nothing", "[faults]") {
    const std::string file = GENERATE("m.eso", "m.jsonl.zst");
    const Sandbox box;
    box.write("m.strl", kDoubler);
    const Run run = box.run(fmt::format(R"sh(
        for writer in 1 2 3 4 5 6 7 8; do
            for turn in 1 2 3; do
                echo "N($writer$turn);" | retick record m.strl --inputs - --trace-file {0} || echo lost
            done &
        done >.log; wait; sort -u .log | wc -l; ! grep lost .log && retick convert {0} -)sh",
                                        file));
    CHECK(run.status == 0);
    // Each has told another trace number.
    CHECK(run.out.starts_with("24\n"));
    for (int writer = 1; writer <= 8; ++writer) {
        for (const int input : {writer * 10 + 1, writer * 10 + 2, writer * 10 + 3}) {
            CHECK_THAT(run.out, contains(traceOf(input, 2 * input)));
        }
    }
}

TEST_CASE("accept loses nothing that is recorded beside it", "[faults]") {
    const Change change(kAccept, 1000);
    const Run run = change.box.run(
        fmt::format("for writer in 1 2 3 4; do {0} & {1} & done; wait; {1}", kRecord, kAccept));
    CHECK(run.status == 0);
    const std::string added = traceOf(4, 8);
    CHECK((change.box.read("m.eso") == change.after + added + added + added + added));
}

TEST_CASE("A trace file that changes during a run is an error, and accept leaves it alone",
          "[faults]") {
    const Sandbox box;
    // The model changes the file in its first tick, and answers whatever it is asked.
    const auto runWith = [&](const std::string& command, const std::string& change) {
        box.write("m.eso", traceOf(1, 2, 200'000));
        box.write("m.sh",
                  "read -r line; " + change + R"(; echo '{"X":2}'; exec sed -u 's/.*/{"X":2}/')");
        return box.run(command + " m.sh --exec 'bash {model}' -j 1");
    };
    for (const auto& [change, message] : std::map<std::string, std::string>{
             {"truncate -s 2300009 m.eso", "was cut while it was being read"},
             {"echo '% note' >>m.eso", "changed while it was being read"}}) {
        for (const char* command : {"retick check", "retick accept --yes"}) {
            const Run run = runWith(command, change);
            CHECK(run.status == 2);
            CHECK_THAT(run.all(), contains(message));
        }
    }

    // Here it changes while accept waits for its answer.
    box.write("m.eso", traceOf(1, 3));
    box.write("m.strl", kDoubler);
    const Run run = box.run(R"(
        { until grep -qs y/N .log; do sleep 0.01; done; echo '% note' >>m.eso; echo y; } |
            script -qefc 'retick accept m.strl' .log)");
    CHECK(run.status == 2);
    CHECK_THAT(run.out, contains("the file has changed since it was run"));
    CHECK(box.read("m.eso") == traceOf(1, 3) + "% note\n");
}

TEST_CASE("record and accept keep a trace file's permissions and links", "[faults]") {
    const Change change(GENERATE(kRecord, kAccept), 1);
    const Sandbox& box = change.box;
    box.run("mkdir .store; mv m.eso .store; ln -s .store/m.eso; chmod 604 .store/m.eso");
    CHECK(box.run("umask 077; " + change.command).status == 0);
    CHECK(box.read(".store/m.eso") == change.after);
    CHECK(box.run("readlink m.eso; stat -c %a .store/m.eso").out == ".store/m.eso\n604\n");
}
