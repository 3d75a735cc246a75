#include "components/process/process.h"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "components/process/descriptor.h"
#include "components/process/log_buffer.h"
#include "components/process/temporary_folder.h"
#include "tests/support/catch.h"
#include "tests/support/processes.h"
#include "tests/support/sandbox.h"

namespace retick::test {
namespace {

constexpr Seconds kLong{60};

Command shell(const std::string& script) {
    return {.arguments = {"sh", "-c", script}, .keepsOutput = true};
}

std::string firstLine(Process& process) {
    while (process.output().find('\n') == std::string_view::npos) {
        REQUIRE(process.receive(after(kLong)) == Process::Wait::Ready);
    }
    return std::string(process.output());
}

}  // namespace

TEST_CASE("A command gets its arguments, folder and environment untouched", "[process]") {
    const Sandbox box;
    const Finished finished = runCommand(
        {.arguments = {"sh", "-c",
                       R"sh(printf '%s|' "$1" "$HOME" "$(pwd -P)"; echo log >&2; exit 3)sh", "sh",
                       "a '$(b)' c"},
         .folder = box.path(),
         .environment = {"HOME=elsewhere"},
         .keepsOutput = true},
        kLong);
    CHECK(finished.output == "a '$(b)' c|elsewhere|" + box.path().string() + "|");
    CHECK(finished.log == "log\n");
    CHECK(finished.describe() == "exited with status 3");
    CHECK_THROWS_WITH(finished.require("the tool"), contains("the tool exited with status 3"));
}

TEST_CASE("A command that cannot start says why", "[process]") {
    const Sandbox box;
    box.write("plain", "text");
    const auto helpFor = [&](const std::string& program) {
        try {
            runCommand({.arguments = {program}, .folder = box.path()}, kLong);
        } catch (const Error& error) {
            return error.diagnostic().render();
        }
        return std::string();
    };
    CHECK_THAT(helpFor("no-such-program"), contains("is it installed?"));
    CHECK_THAT(helpFor("plain"), contains("did you mean './plain'?"));
    CHECK_THAT(helpFor("./plain"), contains("make it executable"));
}

TEST_CASE("A signal and a time-out are told apart", "[process]") {
    CHECK(runCommand(shell("ulimit -c 0; kill -SEGV $$"), kLong).describe() ==
          "was killed by SIGSEGV (segmentation fault)");
    CHECK(runCommand(shell("trap '' TERM; sleep 100"), Seconds{0.1}).describe() ==
          "timed out after 0.1 s");
}

TEST_CASE("Full pipes in every direction do not block", "[process]") {
    const std::string input(3'000'000, 'x');
    const Finished finished =
        runCommand(shell("head -c 1000000 /dev/zero >&2; cat"), kLong, Abort::never(), input);
    CHECK(finished.succeeded());
    CHECK((finished.output == input));
    CHECK(finished.log.size() < 10'000);
}

TEST_CASE("Input that is never read raises no SIGPIPE", "[process]") {
    const auto before = std::signal(SIGPIPE, SIG_DFL);
    CHECK(runCommand(shell("exec <&-; sleep 0.05"), kLong, Abort::never(),
                     std::string(1'000'000, 'x'))
              .succeeded());
    std::signal(SIGPIPE, before);
}

TEST_CASE("A child inherits the listed descriptors and no others", "[process]") {
    const Descriptor stray(open("/dev/null", O_RDONLY));
    const Pipe pipe = Pipe::open();
    Command command = shell("echo hello >&3; ls /proc/$$/fd; true");
    command.descriptors = {pipe.writeEnd.number()};
    Process process(command);
    CHECK(process.waitToRead(pipe.readEnd.number(), after(kLong)) == Process::Wait::Ready);
    REQUIRE(process.waitForExit(after(kLong)));
    CHECK(process.output() == "0\n1\n2\n3\n");
}

TEST_CASE("A child's children end with it, even in a session of their own", "[process]") {
    const std::string start =
        GENERATE("sleep 100 & echo $!; wait", "setsid sh -c 'echo $$; exec sleep 100' & wait");
    Process process(shell(start));
    const int grandchild = std::stoi(firstLine(process));
    CHECK(isRunning(grandchild));
    process.stop();
    CHECK(endsSoon(grandchild));
}

TEST_CASE("An orphan in a session of its own ends with the command", "[process]") {
    Process process(shell("setsid sh -c 'echo $$; exec sleep 100' & read -r line"));
    const int orphan = std::stoi(firstLine(process));
    process.closeInput();
    REQUIRE(process.waitForExit(after(kLong)));
    CHECK(isRunning(orphan));
    process.stop();
    CHECK(endsSoon(orphan));
}

TEST_CASE("A command is over when it exits, though its child holds the pipes", "[process]") {
    const Finished finished = runCommand(shell("sleep 100 & echo $!"), kLong);
    CHECK(finished.succeeded());
    CHECK(endsSoon(std::stoi(finished.output)));
}

TEST_CASE("An abort ends a wait", "[process]") {
    Abort abort;
    Process process(shell("sleep 100"), abort);
    const std::jthread stopper([&] { abort.request(); });
    CHECK_THROWS_WITH(process.waitForExit(after(kLong)), contains("interrupted"));
}

TEST_CASE("Many threads start processes and leak no descriptor", "[process]") {
    const auto openDescriptors = [] {
        return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
    };
    runCommand(shell("true"), kLong);
    const auto before = openDescriptors();
    std::atomic<int> echoed = 0;
    {
        std::vector<std::jthread> threads(6);
        for (std::jthread& thread : threads) {
            thread = std::jthread([&] {
                for (int round = 0; round < 10; ++round) {
                    const std::string text = std::to_string(round);
                    echoed += runCommand({.arguments = {"cat"}, .keepsOutput = true}, kLong,
                                         Abort::never(), text)
                                  .output == text;
                }
            });
        }
    }
    CHECK(echoed == 60);
    CHECK(openDescriptors() == before);
}

TEST_CASE("A long log keeps its first and its last lines", "[process]") {
    LogBuffer log;
    for (int line = 0; line < 100'000; ++line) {
        log.append("line " + std::to_string(line) + "\n");
    }
    CHECK(log.text().starts_with("line 0\nline 1\n"));
    CHECK_THAT(log.text(), contains("bytes left out]\nline "));
    CHECK(log.text().ends_with("line 99998\nline 99999\n"));
}

TEST_CASE("A temporary folder goes with all that is in it", "[process]") {
    const Sandbox box;
    {
        const TemporaryFolder folder(box.path());
        std::filesystem::create_directory(folder.path() / "locked");
        std::ofstream(folder.path() / "locked/file") << "text";
        std::filesystem::permissions(folder.path() / "locked", std::filesystem::perms::none);
    }
    CHECK(std::filesystem::is_empty(box.path()));
    CHECK_THROWS_WITH(TemporaryFolder(box.path("missing")),
                      contains("cannot make a temporary folder"));
}

}  // namespace retick::test
