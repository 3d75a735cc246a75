// The warden is a shell that sleeps on a pipe whose other end only retick holds. When that closes,
// it reads two tables in memory files, of process groups and of folders. An entry is padded with
// NUL bytes and lies within one page, so a kill cannot leave half of one.
#include "components/process/warden.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <mutex>
#include <optional>
#include <vector>

#include "components/process/descriptor.h"
#include "components/process/spawn.h"

namespace retick {
namespace {

constexpr std::size_t kPage = 4096;
constexpr const char* kScript = R"(trap '' HUP INT TERM
PATH=/usr/bin:/bin:$PATH
read -r never
for group in $(tr '\000' ' ' <&3); do kill -s KILL -- "-$group"; done
tr -s '\000' <&4 | xargs -0 sh -c 'rm -rf -- "$@" || { sleep 1; rm -rf -- "$@"; }' sh)";

struct Table {
    std::size_t slotSize;
    Descriptor file{memfd_create("retick", MFD_CLOEXEC), "open a memory file"};
    std::vector<std::size_t> freeSlots{};
    std::size_t slots = 0;
};

class Warden {
public:
    Warden() {
        // If it were ignored, the kernel would throw away the children's exit statuses.
        struct sigaction action {};
        if (sigaction(SIGCHLD, nullptr, &action) == 0 && action.sa_handler == SIG_IGN) {
            std::signal(SIGCHLD, SIG_DFL);
        }
        Pipe lifeline = Pipe::open();
        const Descriptor null(open("/dev/null", O_WRONLY | O_CLOEXEC), "open /dev/null");
        id_ = spawn({.arguments = {"/bin/sh", "-c", kScript},
                     .folder = "/",
                     .descriptors = {groups_.file.number(), folders_.file.number()}},
                    {lifeline.readEnd.number(), null.number(), null.number()}, nullptr);
        lifeline_ = std::move(lifeline.writeEnd);
    }

    /// A program that calls `exit` may leave wards behind, and then the warden has work to do.
    ~Warden() {
        const std::lock_guard lock(mutex_);
        if (wards_ == 0 && getpid() == owner_) {
            kill(id_, SIGKILL);
            waitpid(id_, nullptr, 0);
        }
    }

    std::size_t take(Ward::Form form) {
        const std::lock_guard lock(mutex_);
        Table& table = tableOf(form);
        ++wards_;
        if (table.freeSlots.empty()) {
            return table.slots++;
        }
        const std::size_t slot = table.freeSlots.back();
        table.freeSlots.pop_back();
        return slot;
    }

    void release(Ward::Form form, std::size_t slot) {
        write(form, slot, {});
        const std::lock_guard lock(mutex_);
        --wards_;
        tableOf(form).freeSlots.push_back(slot);
    }

    void write(Ward::Form form, std::size_t slot, std::string_view text) noexcept {
        const Table& table = tableOf(form);
        std::array<char, kPage> entry{};
        if (text.size() < table.slotSize) {
            text.copy(entry.data(), text.size());
        }
        [[maybe_unused]] const auto written =
            pwrite(table.file.number(), entry.data(), table.slotSize, slot * table.slotSize);
    }

private:
    Table& tableOf(Ward::Form form) { return form == Ward::Form::Folder ? folders_ : groups_; }

    std::mutex mutex_;
    Table groups_{16};
    Table folders_{kPage};
    std::size_t wards_ = 0;
    Descriptor lifeline_;
    int id_ = 0;
    int owner_ = getpid();
};

/// Empty until the first ward. A static that could throw would be simpler, but GCC 12's thread
/// sanitizer then never wakes the threads that wait for it.
std::optional<Warden>& warden() {
    static std::optional<Warden> instance;
    return instance;
}

Warden& startedWarden() {
    static std::mutex starting;
    const std::lock_guard lock(starting);
    return warden() ? *warden() : warden().emplace();
}

}  // namespace

Ward::Ward(Form form) : form_(form), slot_(startedWarden().take(form)) {}

Ward::~Ward() {
    if (!isAbandoned_) {
        warden()->release(form_, slot_);
    }
}

void Ward::name(std::string_view text) const noexcept {
    warden()->write(form_, slot_, text);
}

}  // namespace retick
