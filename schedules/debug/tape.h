// The debugger's source link: one trace that can be played from any tick, with inputs set by hand.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "components/links/replay.h"
#include "core/abort.h"
#include "schedules/debug/tick_log.h"

namespace retick {

/// The inputs that are present in one tick, under the frame's names.
using TickInputs = std::map<std::string, Value>;

class Tape : public Component {
public:
    /// Null for a model with no trace.
    explicit Tape(std::shared_ptr<Replay> replay) : replay_(std::move(replay)) {}

    /// Takes in the replay's present trace, which empties the frame.
    void load(const Abort& abort);
    /// The ticks of the trace that could be read.
    Tick traceLength() const { return log_.size(); }
    /// Behind the last tick that the trace or the user has given.
    Tick length() const;
    /// The trace's expectations hold for the ticks before this one.
    Tick trustedEnd() const;
    const std::map<Tick, TickInputs>& edits() const { return edits_; }

    /// Beyond the trace and the edits, signals are absent and variables at rest.
    TickInputs inputsAt(Tick tick);
    /// What is left out is as it is beyond the trace.
    TickInputs completed(TickInputs inputs) const;
    /// `inputs` are complete, and fit their ports.
    void edit(Tick tick, TickInputs inputs);
    void dropEdits() { edits_.clear(); }
    /// Whether it ends at `length`, or else never.
    void setEnding(bool ends) { ends_ = ends; }

    Role role() const override { return Role::Source; }
    void connect(Wiring& wiring) override;
    void advance(Rows& rows) override;
    std::optional<std::string> save() const override { return ""; }

private:
    void keepRow(Row row);
    void playRow(Tick tick, Row row);
    TickInputs tracedInputs(Tick tick);
    void findColumns();

    std::shared_ptr<Replay> replay_;
    Frame* frame_ = nullptr;
    /// By a logged cell's id: the marks, and then each signal's input and expectation, or null.
    std::vector<Column*> columns_;
    TickLog log_;
    std::string record_;
    /// Why the trace could not be read further.
    std::optional<Diagnostic> fault_;
    std::map<Tick, TickInputs> edits_;
    bool ends_ = false;
};

}  // namespace retick
