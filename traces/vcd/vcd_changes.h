// Reads the value changes of a dump, one time stamp after another.
#pragma once

#include <deque>
#include <optional>

#include "traces/vcd/vcd_header.h"
#include "traces/vcd/vcd_net.h"

namespace retick {

class VcdChanges {
public:
    /// The cursor stands behind the declarations.
    VcdChanges(TextCursor& cursor, VcdCodes codes) : cursor_(cursor), codes_(std::move(codes)) {}

    /// Follows a variable from now on. The changes of all others are passed over.
    VcdNet& watch(const VcdVariable& variable);
    /// Reads all changes under the next time stamp. False at the end of the file. Throws Error,
    /// with the cursor behind the fault.
    bool readStamp();

    /// The number of the stamp just read, its time and where that stands.
    std::uint64_t stamp() const { return stamp_; }
    std::uint64_t time() const { return time_; }
    Place place() const { return place_; }
    /// Whether a net that is watched changed under it.
    bool hasChange() const { return lastChange_ == stamp_; }
    /// The alarms of the nets that have changed. The caller takes them out.
    std::vector<std::uint32_t>& alarms() { return alarms_; }

private:
    void readPlainLines();
    bool readTime(std::string_view word);
    void readCommand(std::string_view word);
    void readChange(std::string_view word);
    VcdLevel& change(std::uint32_t net, Place place);

    TextCursor& cursor_;
    VcdCodes codes_;
    std::deque<VcdNet> nets_;
    /// By the number of the code.
    std::vector<VcdNet*> netByNumber_{nullptr, nullptr};
    std::vector<std::uint32_t> alarms_;
    std::string value_;

    std::uint64_t stamp_ = 0;
    std::uint64_t lastChange_ = 0;
    std::uint64_t time_ = 0;
    Place place_;
    /// The stamp that ended the one just read.
    std::uint64_t nextTime_ = 0;
    Place nextPlace_;
    bool isOver_ = false;
    /// Where the `$dumpvars` or the like stands that has had no `$end` yet.
    std::optional<Place> block_;
    std::optional<Place> dumpOff_;
};

}  // namespace retick
