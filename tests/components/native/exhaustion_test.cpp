// Memory and disk space that really run out, within limits that each test sets for itself.
#include "tests/components/native/native_support.h"
#include "tests/support/schedules.h"

namespace retick::test {
namespace {

const std::string kStepLink = R"x({"use": "c", "step": "step()", "outputs": ["out"]})x";

TEST_CASE("A worker that runs out of memory is an error of its case alone", "[faults]") {
    const Sandbox box;
    // The limit is the worker's own, since a sanitizer in retick needs terabytes of addresses.
    box.write("m.c", R"(#include <stdlib.h>
        #include <string.h>
        #include <sys/resource.h>
        int out;
        char* volatile block;
        void step(void) {
            if (++out == 2 && setrlimit(RLIMIT_AS, &(struct rlimit){64 << 20, 64 << 20}) == 0 &&
                setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}) == 0) {
                for (;;) { block = malloc(1 << 20); memset(block, 1, 1 << 20); }
            }
        })");
    const std::string first = "! reset;\n% Output: out(1)\n;\n";
    box.write("m.eso", first + "% Output: out(2)\n;\n" + first);
    schedule(box, "m.c", kStepLink);
    CHECK_THAT(output(box, "retick check", 2), contains("trace 0, tick 1") &&
                                                   contains("the model was killed by SIGSEGV") &&
                                                   contains("1 error, 1 passed"));
    CHECK(output(box, kWorkers + "workers", 0).empty());
    CHECK(std::filesystem::is_empty(box.temporaryFolder()));
}

TEST_CASE("A full disk during a cached build is an error, and spoils no later run", "[faults]") {
    const Sandbox box;
    if (box.run("unshare -Urm true").status != 0) {
        WARN("SKIPPED: this system allows no mount namespace, in which to fill a small disk");
        return;
    }
    box.write("m.eso", "! reset; % Output: out(1);");
    const std::string model = GENERATE("m.c", "m.sh");
    if (model == "m.sh") {
        box.write("m.sh", std::string(20'000, '#') + "\nread -r line; echo '{\"out\":1}'\n");
        writeSchedule(box, R"({"use": "exec", "command": ["sh", "{work}/built"]})",
                      R"("models": "m.sh",
                         "build": {"command": ["cp", "{model}", "{work}/built"], "depends": []},)");
    } else {
        box.write("m.c", "int out;\nvoid step(void) { out = 1; }\n");
        schedule(box, "m.c", kStepLink);
    }
    // The disk grows until the build fits, so one step after another meets its end.
    box.write(".fill", R"(export XDG_CACHE_HOME=$PWD/.disk
        mkdir .disk && mount -t tmpfs -o size=4k none .disk || exit 7
        for ((size = 4; size < 4000; size += size / 2 + 4)); do
            mount -t tmpfs -o remount,size=${size}k none .disk || exit 7
            retick check >.log && break
            (($? == 2)) && grep -Eq 'No space left|disk full' .log || { cat .log; exit 8; }
            [[ -z $(find .disk -name 'retick-*') ]] || exit 9
        done
        ((size > 20)) && retick check || exit 10
        mount -t tmpfs -o remount,size=4000k none .disk && sed -i s/1/2/ "$1" && retick check)");
    CHECK_THAT(output(box, "unshare -Urm bash .fill " + model, 1),
               contains("expected out(1), observed out(2)"));
    CHECK(std::filesystem::is_empty(box.temporaryFolder()));
}

}  // namespace
}  // namespace retick::test
