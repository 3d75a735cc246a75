#include "cli/stand_in.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "cli/terminal.h"
#include "components/process/process.h"
#include "traces/files.h"

namespace retick {
namespace {

[[noreturn]] void standIn(pid_t worker, const sigset_t& signals) {
    int status = 0;
    while (waitpid(worker, &status, WNOHANG) == 0) {
        const int number = sigwaitinfo(&signals, nullptr);
        // A second SIGINT would end the worker before it has saved.
        if (number > 0 && number != SIGCHLD) {
            kill(worker, number == SIGINT ? SIGTERM : number);
        }
    }
    if (WIFSIGNALED(status)) {
        throw Error("the recording process " + Exit{.signal = WTERMSIG(status)}.describe());
    }
    _exit(WEXITSTATUS(status));
}

}  // namespace

void goOnBehindStandIn() {
    sigset_t signals;
    sigset_t before;
    sigemptyset(&signals);
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGCHLD}) {
        sigaddset(&signals, number);
    }
    std::signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &signals, &before);
    const pid_t original = getpid();
    const pid_t worker = fork();
    if (worker < 0) {
        throw systemError("start", "retick");
    }
    if (worker > 0) {
        standIn(worker, signals);
    }
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != original) {
        interruption().request();
    }
    sigprocmask(SIG_SETMASK, &before, nullptr);
}

}  // namespace retick
