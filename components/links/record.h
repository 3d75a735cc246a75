// The link that writes each tick's inputs and outputs to a trace.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "components/links/rules.h"
#include "core/component.h"
#include "traces/writer.h"

namespace retick {

class Record : public Component {
public:
    /// Called once, when the first tick has run. The layout lives as long as the link.
    using OpenWriter = std::function<TraceWriter&(const Layout&)>;

    /// `rename` leads from the file's names to the frame's, as for a replay.
    explicit Record(OpenWriter open, std::shared_ptr<const Rules> rules = {},
                    const std::map<std::string, std::string>& rename = {});

    /// The comment for the traces that follow.
    void setComment(std::string comment) { comment_ = std::move(comment); }

    /// Whether some output has differed from what it was in the very first tick.
    bool hasSeenChange() const { return hasSeenChange_; }

    Role role() const override { return Role::Sink; }
    void connect(Wiring& wiring) override { frame_ = &wiring.frame(); }
    void reset() override { hasBegun_ = false; }
    void advance(Rows& rows) override;

private:
    void addFields();
    bool findChange(const Rows& rows);

    OpenWriter open_;
    std::shared_ptr<const Rules> rules_;
    std::map<std::string, std::string> fileNames_;
    std::string comment_;
    Frame* frame_ = nullptr;
    Layout layout_;
    std::unordered_set<const Column*> written_;
    std::size_t columnsSeen_ = 0;
    TraceWriter* writer_ = nullptr;
    bool hasBegun_ = false;
    /// For each field, its value in the very first tick.
    std::optional<std::vector<Value>> firstValues_;
    bool hasSeenChange_ = false;
};

}  // namespace retick
