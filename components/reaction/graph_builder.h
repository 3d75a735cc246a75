// Ties steps together. A loose end is a step whose `next` is still to be set, and kNone stands for
// one that control cannot reach.
#pragma once

#include <algorithm>
#include <vector>

#include "components/reaction/step_graph.h"

namespace retick::reaction {

/// The loose end for each way in which a statement completes.
struct Exits {
    Id ends = kNone;
    Id pauses = kNone;
    /// From code 2 on.
    std::vector<Id> leaves{};

    Code count() const { return 2 + leaves.size(); }
    Id& operator[](Code code) {
        leaves.resize(std::max<std::size_t>(count(), code + 1) - 2, kNone);
        return code == kEnds ? ends : code == kPauses ? pauses : leaves[code - 2];
    }
};

struct Outcomes {
    Id holds = kNone;
    Id fails = kNone;
};

class GraphBuilder {
protected:
    Id add(Step step = {}) {
        graph_.steps.push_back(step);
        return graph_.steps.size() - 1;
    }

    Id append(Id from, Step step) {
        if (from == kNone) {
            return kNone;
        }
        const Id id = add(step);
        return graph_.steps[from].next = id;
    }

    void merge(Id& into, Id from) {
        if (into != kNone && from != kNone) {
            const Id both = append(into, {});
            graph_.steps[from].next = both;
            into = both;
        } else if (from != kNone) {
            into = from;
        }
    }

    void merge(Exits& into, Exits from) {
        for (Code code = 0; code < from.count(); ++code) {
            merge(into[code], from[code]);
        }
    }

    Outcomes ask(Id from, Step question) {
        const Id step = append(from, question);
        const Id fails = add();
        graph_.steps[step].other = fails;
        return {step, fails};
    }

    void setTable(Id step, const std::vector<Id>& table) {
        graph_.steps[step].other = graph_.tables.size();
        graph_.steps[step].detail = table.size();
        graph_.tables.insert(graph_.tables.end(), table.begin(), table.end());
    }

    StepGraph graph_;
};

}  // namespace retick::reaction
