// Cleans up behind a retick that is killed, and so cannot do it itself.
#pragma once

#include <cstdint>
#include <string_view>

namespace retick {

/// A process group to be killed, or a folder to be removed, if retick dies while this exists.
class Ward {
public:
    enum class Form : std::uint8_t { ProcessGroup, Folder };

    explicit Ward(Form form);
    ~Ward();
    Ward(const Ward&) = delete;
    Ward& operator=(const Ward&) = delete;

    /// Gives the group's number or the folder's absolute path. Safe between vfork and exec.
    void name(std::string_view text) const noexcept;
    /// Leaves the work to the warden, which does it when retick ends in any way.
    void abandon() noexcept { isAbandoned_ = true; }

private:
    Form form_;
    std::size_t slot_;
    bool isAbandoned_ = false;
};

}  // namespace retick
