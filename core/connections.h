// Works out where each input of each link comes from, and carries values between links.
#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "core/component.h"
#include "core/scheduler.h"

namespace retick {

class Connections {
public:
    /// Connects each link. Throws Error if they cannot work together.
    Connections(Frame& frame, const std::vector<Link>& chain);
    ~Connections();

    /// Whether a link may see a later one's outputs, so that they must take turns in each tick.
    bool hasFeedback() const { return hasFeedback_; }

    /// Fills the inputs that a link gets from other links. On a value that does not fit, it throws
    /// with `rows.end` at that row.
    void feed(std::size_t link, Rows& rows);

private:
    class Plug;

    void resolve(Plug& plug);
    void offerNames(Plug& plug);
    bool hasOtherOpenWriter(const Plug& plug) const;

    Frame& frame_;
    std::vector<std::unique_ptr<Plug>> plugs_;
    std::unordered_map<const Signal*, const Plug*> writers_;
    bool hasFeedback_ = false;
    bool isLocked_ = false;
};

}  // namespace retick
