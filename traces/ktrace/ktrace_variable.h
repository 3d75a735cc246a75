// A variable of KTrace, which keeps its value from tick to tick.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/column.h"

namespace retick {

/// Row 0 of the column is the value.
class KtraceVariable : public Column {
public:
    explicit KtraceVariable(std::string_view ownName) : Column(Type(), 1), name(ownName) {}

    /// Sets an element, and makes room for it with `padding`. False if that takes more elements
    /// than `budget`, which it lowers. The column changes at `settle`, so many elements cost as
    /// much as one.
    bool setElement(std::span<const std::size_t> indexes, const Value& value, const Value& padding,
                    std::size_t& budget);
    void settle();
    /// Whether it holds nothing that `clear` would have to free.
    bool isPlain() const { return !hasBytes(kind(0)) && !tree_; }
    /// Makes it absent.
    void clear() {
        if (!isPlain()) [[unlikely]] {
            recycle(0, 0, 1);
            tree_.reset();
        }
        setPresent(0, false);
    }

    std::string name;
    bool isStated = false;
    /// Its place among the bindings, and whether ticks pass it over until it is next assigned.
    std::optional<std::uint32_t> binding;
    bool isResting = false;

    /// Where the last assignment has its value, and whether that sets more than an element.
    std::uint64_t valueStart = 0;
    std::uint64_t valueEnd = 0;
    bool isWhole = false;
    /// What the file carries forward in the place of the value, once it is amended.
    std::optional<Value> amended;

private:
    struct Node {
        Value leaf{};
        std::vector<Node> elements{};

        Value value() const;
    };

    std::optional<Node> tree_;
};

}  // namespace retick
