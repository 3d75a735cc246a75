// Some cells of each tick of a run, kept on disk so that a long run takes little memory.
#pragma once

#include <cstdint>
#include <fstream>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "components/process/temporary_folder.h"
#include "core/column.h"

namespace retick {

struct LoggedCell {
    /// What the log's owner calls the column.
    std::uint32_t id = 0;
    Kind kind = Kind::Absent;
    std::uint64_t word = 0;
    std::string_view bytes{};
    Place place{};

    Value value() const { return {kind, word, std::string(bytes)}; }
};

/// Adds a cell to a tick's record, unless it is absent. Equal cells give equal bytes.
void packCell(std::string& record, std::uint32_t id, const Column& column, Row row,
              Place place = {});
/// Takes the first cell off a record that is not empty.
LoggedCell unpackCell(std::string_view& record);

class TickLog {
public:
    Tick size() const { return size_; }
    /// Throws Error if the disk is full.
    void append(std::string_view record);
    /// Valid until the next call. It is quickest in the order of the ticks.
    std::string_view at(Tick tick);
    /// Keeps the first `count` ticks.
    void truncate(Tick count);

private:
    struct Page {
        Tick first = 0;
        std::uint64_t offset = 0;
        std::size_t bytes = 0;
    };

    void spill();
    const std::string& pageOf(Tick tick);

    /// The pages on disk. The ticks from `tail_.first` on are still in `tailText_`.
    std::vector<Page> pages_;
    Page tail_;
    std::string tailText_;
    Tick size_ = 0;
    std::unique_ptr<TemporaryFolder> folder_;
    std::fstream file_;

    /// The page read last, which holds the ticks before `cachedEnd_`.
    std::string cached_;
    Tick cachedFirst_ = 0;
    Tick cachedEnd_ = 0;
    /// The tick read last, and where its record starts in its page.
    Tick cursorTick_ = 0;
    std::size_t cursor_ = 0;
};

}  // namespace retick
