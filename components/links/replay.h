// The link that brings a trace's inputs and expectations into the frame.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "components/links/rules.h"
#include "core/component.h"
#include "traces/reader.h"

namespace retick {

/// Where traces come from.
struct TraceSource {
    /// As messages name it.
    std::string file;
    /// By default it opens `file`.
    std::function<std::unique_ptr<TraceReader>(TraceTarget&, const ReadOptions&)> open{};
    ReadOptions options{};
    /// From the file's names to the frame's.
    std::map<std::string, std::string> rename{};
};

class Feed;

/// Several sources run side by side, such as a file of inputs and one of expectations. After the
/// scheduler has connected it, call `nextTrace` before each run.
class Replay : public Component {
public:
    enum class Reads : std::uint8_t { Everything, InputsOnly };

    explicit Replay(std::vector<TraceSource> sources, std::shared_ptr<const Rules> rules = {},
                    Reads reads = Reads::Everything);
    ~Replay() override;

    /// False at the end of the file. Throws Error.
    bool nextTrace();
    /// Whether the file expects anything. To find out, it may read on to the file's end.
    bool statesExpectations();
    /// The source that holds the expectations, and its reader, once a trace has been opened.
    const std::string& file() const;
    TraceReader& reader();

    Role role() const override { return Role::Source; }
    void connect(Wiring& wiring) override;
    void advance(Rows& rows) override;

private:
    bool readTick(Row row);
    void bindUndrivenInputs();
    Feed& mainFeed() const;

    std::vector<TraceSource> sources_;
    std::shared_ptr<const Rules> rules_;
    Reads reads_;
    Frame* frame_ = nullptr;
    std::vector<std::unique_ptr<Feed>> feeds_;
    /// The input variables that no source has named so far, and the value that they get.
    std::vector<std::pair<Signal*, Value>> undriven_;
    bool hasBoundUndriven_ = false;
    bool isInTrace_ = false;
};

}  // namespace retick
