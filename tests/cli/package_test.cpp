// What is installed: the packages, the library, the CTest function, the manual page and completion.
#include "components/process/on_demand.h"
#include "tests/support/catch.h"
#include "tests/support/schedules.h"

namespace retick::test {
namespace {

Run succeed(const Sandbox& box, const std::string& command) {
    Run run = box.run("set -euo pipefail\n" + command);
    INFO(command << "\n" << run.all());
    REQUIRE(run.status == 0);
    return run;
}

const std::string kBuild = "'" + buildFolder().string() + "'";

}  // namespace

TEST_CASE("The Debian package runs, and a project of its own uses the library", "[package]") {
    if (!available("dpkg-shlibdeps")) {
        return;
    }
    const Sandbox box;
    succeed(box, "cpack --config " + kBuild +
                     "/CPackConfig.cmake -G DEB -B packages\n"
                     "dpkg-deb --extract packages/retick_*.deb root\n"
                     "cp -r root/usr/share/doc/retick/examples .");
    CHECK_THAT(succeed(box, "dpkg-deb --field packages/retick_*.deb Depends").out,
               contains("libc6") && contains("libdw") && contains("libedit") && contains("libzip"));
    CHECK_THAT(succeed(box, "root/usr/bin/retick check examples/python").out, contains("2 passed"));
    CHECK(box.read("root/usr/share/man/man1/retick.1") == succeed(box, "retick manual").out);
    CHECK_FALSE(std::filesystem::exists(box.path("root/usr/include/retick/scheduler.h")));

    succeed(box,
            "cmake -S examples/catch2 -B user -G Ninja -DCMAKE_PREFIX_PATH=$PWD/root/usr\ncmake "
            "--build user");
    CHECK_THAT(succeed(box, "ctest --test-dir user").out,
               contains("0 tests failed out of 2") && contains("turnstile.py"));
    const Run changed = box.run(
        "sed -i '7s/1,1/1,0/' examples/catch2/button.csv; ctest --test-dir user "
        "--output-on-failure");
    CHECK(changed.status != 0);
    CHECK_THAT(changed.out, contains("Button  trace 0, tick 5") &&
                                contains("button.csv:7:3: error: expected PRESSED"));
}

TEST_CASE("A library that few runs need is loaded by those alone", "[package]") {
    const Sandbox box;
    box.copy("examples/lamp", "lamp");
    CHECK_THAT(
        succeed(box, "LD_DEBUG=files retick check lamp").err,
        contains("libc.so") && !contains("libdw") && !contains("libedit") && !contains("libzip"));
    CHECK_THROWS_WITH(loadFunction("libabsent.so.1", "f"), contains("libabsent.so.1"));
    CHECK_THROWS_WITH(loadFunction("libc.so.6", "absent"), contains("absent"));
}

TEST_CASE("retick_add_tests makes a test of each model, and none passes for lack of one",
          "[package]") {
    const Sandbox box;
    writeSchedule(box);
    box.write("CMakeLists.txt",
              "cmake_minimum_required(VERSION 3.22)\nproject(user NONE)\nenable_testing()\n"
              "find_package(retick REQUIRED COMPONENTS program)\nretick_add_tests(models PREFIX m/ "
              "LABELS quick OPTIONS --timeout 20)\n");
    std::filesystem::create_directory(box.path("models"));
    succeed(box, "DESTDIR=$PWD/root cmake --install " + kBuild +
                     " --prefix /usr\ncmake -B .build -G Ninja -DCMAKE_PREFIX_PATH=$PWD/root/usr");
    const auto ctest = [&] { return box.run("ctest --test-dir .build -L quick").out; };
    CHECK_THAT(ctest(), contains("1 tests failed out of 1"));

    for (const std::string name : {"plain", "a b;c", "[x", "say \"${y}\"", "\xc3\xa9"}) {
        box.write("models/" + name + ".sh", steadyModel());
        box.write("models/" + name + ".eso", steadyTrace(2));
    }
    CHECK_THAT(ctest(), contains("0 tests failed out of 5") && contains("m/models/plain.sh"));
    for (const std::string name : {"plain", "a b;c"}) {
        box.write("models/" + name + ".sh", "exit");
    }
    CHECK_THAT(ctest(), contains("2 tests failed out of 5"));
    box.write("models/orphan.eso", steadyTrace(2));
    CHECK_THAT(ctest(), contains("3 tests failed out of 6"));
}

TEST_CASE("The manual page has every option, and is valid roff", "[package]") {
    if (!available("groff")) {
        return;
    }
    const Sandbox box;
    const Run page = succeed(box, "retick manual | groff -man -ww -Tascii -P-cbou -rLL=200n");
    CHECK(page.err.empty());
    CHECK_THAT(page.out, contains("retick check [OPTIONS] [PATH...]") && contains("--junit FILE") &&
                             contains("--exec 'python3 {model}'"));
}

TEST_CASE("Shells complete commands and options", "[package]") {
    const Sandbox box;
    const auto bash = [&](const std::string& words) {
        return succeed(box, "source <(retick completion bash); COMP_WORDS=(retick " + words +
                                "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _retick; echo "
                                "\"${COMPREPLY[*]}\"")
            .out;
    };
    CHECK(bash("che") == "check\n");
    CHECK(bash("record --li") == "--live\n");
    CHECK(bash("check --li") == "\n");
    CHECK(box.run("retick completion tcsh").status == 2);
    if (available("fish")) {
        CHECK_THAT(succeed(box,
                           "HOME=$PWD fish -N -c 'retick completion fish | source; complete -C "
                           "\"retick check --jun\"'")
                       .out,
                   contains("--junit"));
    }
    if (available("zsh")) {
        CHECK_THAT(succeed(box,
                           "zsh -fc 'compdef() { :; }; _arguments() { print -l -- $@; }; source "
                           "<(retick completion zsh); words=(retick check -); CURRENT=3; _retick'")
                       .out,
                   contains("--junit["));
    }
}

}  // namespace retick::test
