// Where control can get to without a pause, whatever its tests give.
#pragma once

#include <vector>

#include "components/reaction/plan.h"

namespace retick::reaction {

class Flow {
public:
    /// The start or the end of a statement.
    using Point = std::size_t;
    static Point startOf(Id statement) { return 2 * Point{statement}; }
    static Point endOf(Id statement) { return 2 * Point{statement} + 1; }

    Flow(const Plan& plan, const std::vector<Id>& goals);

    /// Whether one of the goals may start in the tick in which control passes the point.
    bool leadsToGoal(Point point) const { return leads_[point]; }
    /// The start of a statement's child, or the statement's end if it has no such child.
    Point branch(Id statement, std::uint32_t child) const;

private:
    void link(Id id);
    void addStep(Point from, Point to) { sources_[to].push_back(from); }

    const Plan& plan_;
    std::vector<std::vector<Point>> sources_;
    std::vector<bool> leads_;
};

}  // namespace retick::reaction
