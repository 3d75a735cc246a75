#include "components/process/spawn.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <fstream>

#include "components/process/descriptor.h"

namespace retick {
namespace {

/// All that the child needs. It borrows its parent's memory, so it may not allocate.
struct Launch {
    std::vector<char*> arguments;
    std::vector<char*> environment;
    std::vector<int> descriptors;
    const char* folder;
    const Ward* ward;
    /// Where the child writes `errno` if it cannot run the program.
    int report;
};

std::vector<char*> pointersTo(const std::vector<std::string>& texts) {
    std::vector<char*> pointers;
    pointers.reserve(texts.size() + 1);
    for (const std::string& text : texts) {
        pointers.push_back(const_cast<char*>(text.c_str()));
    }
    return pointers;
}

std::vector<char*> environmentWith(const std::vector<std::string>& extra) {
    std::vector<char*> entries = pointersTo(extra);
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view text = *entry;
        const std::string_view name = text.substr(0, text.find('=') + 1);
        if (std::none_of(extra.begin(), extra.end(),
                         [&](const std::string& own) { return own.starts_with(name); })) {
            entries.push_back(*entry);
        }
    }
    return entries;
}

/// Moves the descriptors to 0, 1, 2 and so on, by way of numbers that are not in that range.
bool placeDescriptors(Launch& launch) {
    const int count = static_cast<int>(launch.descriptors.size());
    const auto lift = [count](int& number) {
        number = number >= count ? number : fcntl(number, F_DUPFD_CLOEXEC, count);
        return number >= 0;
    };
    if (!lift(launch.report) ||
        !std::all_of(launch.descriptors.begin(), launch.descriptors.end(), lift)) {
        return false;
    }
    for (int target = 0; target < count; ++target) {
        if (dup2(launch.descriptors[target], target) < 0) {
            return false;
        }
    }
    constexpr unsigned kCloseOnExec = 4;
    syscall(SYS_close_range, count, ~0U, kCloseOnExec);
    return true;
}

[[noreturn]] void becomeProgram(Launch& launch) {
    setpgid(0, 0);
    if (launch.ward != nullptr) {
        std::array<char, 16> digits{};
        std::to_chars(digits.begin(), digits.end() - 1, getpid());
        launch.ward->name(digits.data());
    }
    // No handler of the parent's may run here, and an ignored SIGPIPE would outlast exec.
    for (int number = 1; number <= SIGSYS; ++number) {
        std::signal(number, SIG_DFL);
    }
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    if (placeDescriptors(launch) && (*launch.folder == '\0' || chdir(launch.folder) == 0)) {
        execvpe(launch.arguments[0], launch.arguments.data(), launch.environment.data());
    }
    const int reason = errno;
    [[maybe_unused]] const auto written = write(launch.report, &reason, sizeof reason);
    _exit(127);
}

/// Tells the child's id, or minus `errno`.
[[gnu::noinline]] int startChild(Launch& launch) {
    // Not posix_spawn: the child must name itself to the warden before it runs.
    const int id = vfork();  // NOLINT(bugprone-unsafe-functions)
    if (id == 0) {
        becomeProgram(launch);
    }
    return id < 0 ? -errno : id;
}

Error cannotStart(const Command& command, int reason) {
    const std::string& program = command.arguments.front();
    const bool isPath = program.find('/') != std::string::npos;
    std::error_code ignored;
    std::string help;
    if (reason == EACCES) {
        help = "make it executable, or put its interpreter first in the command";
    } else if (reason == ENOENT && std::filesystem::exists(command.folder / program, ignored)) {
        help = isPath ? "the interpreter on its first line is missing, or that line ends in CR LF"
                      : fmt::format("it is not in PATH; did you mean './{}'?", program);
    } else if (reason == ENOENT && !isPath) {
        help = "it is not in PATH; is it installed?";
    }
    return Error(
        fmt::format("cannot run '{}': {}", program, std::generic_category().message(reason)), help);
}

std::vector<int> childrenOf(int id) {
    std::vector<int> children;
    std::error_code error;
    for (std::filesystem::directory_iterator thread(fmt::format("/proc/{}/task", id), error), end;
         !error && thread != end; thread.increment(error)) {
        std::ifstream list(thread->path() / "children");
        for (int child = 0; list >> child;) {
            children.push_back(child);
        }
    }
    return children;
}

}  // namespace

int spawn(const Command& command, const std::array<int, 3>& streams, const Ward* ward) {
    if (command.arguments.empty()) {
        throw Error("the command is empty");
    }
    Pipe report = Pipe::open();
    Launch launch{pointersTo(command.arguments),
                  environmentWith(command.environment),
                  {streams.begin(), streams.end()},
                  command.folder.c_str(),
                  ward,
                  report.writeEnd.number()};
    launch.arguments.push_back(nullptr);
    launch.environment.push_back(nullptr);
    launch.descriptors.insert(launch.descriptors.end(), command.descriptors.begin(),
                              command.descriptors.end());

    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const int id = startChild(launch);
    report.writeEnd.close();
    int reason = -id;
    if (id > 0 && read(report.readEnd.number(), &reason, sizeof reason) > 0) {
        waitpid(id, nullptr, 0);
    }
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    if (reason > 0) {
        throw cannotStart(command, reason);
    }
    return id;
}

std::vector<int> groupsBelow(int id) {
    std::vector<int> groups;
    for (std::vector<int> pending = childrenOf(id); !pending.empty();) {
        const int descendant = pending.back();
        pending.pop_back();
        if (descendant != id && getpgid(descendant) == descendant) {
            groups.push_back(descendant);
        }
        const std::vector<int> children = childrenOf(descendant);
        pending.insert(pending.end(), children.begin(), children.end());
    }
    return groups;
}

std::vector<int> groupsWritingTo(int readEnd) {
    std::vector<int> groups;
    pollfd end{readEnd, POLLIN, 0};
    struct stat status {};
    if (poll(&end, 1, 0) < 0 || (end.revents & POLLHUP) != 0 || fstat(readEnd, &status) != 0) {
        return groups;
    }
    const std::filesystem::path pipe = fmt::format("pipe:[{}]", status.st_ino);
    std::error_code error;
    for (std::filesystem::directory_iterator entry("/proc", error), last; !error && entry != last;
         entry.increment(error)) {
        const std::string name = entry->path().filename();
        int id = 0;
        std::from_chars(name.data(), name.data() + name.size(), id);
        const auto writesOn = [&](const char* stream) {
            std::error_code ignored;
            return std::filesystem::read_symlink(entry->path() / stream, ignored) == pipe;
        };
        if (id > 0 && (writesOn("fd/2") || writesOn("fd/1"))) {
            if (const int group = getpgid(id); group > 1 && group != getpgrp()) {
                groups.push_back(group);
            }
        }
    }
    return groups;
}

}  // namespace retick
