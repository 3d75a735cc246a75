#include "traces/ktrace/ktrace_variable.h"

#include <algorithm>

namespace retick {

Value KtraceVariable::Node::value() const {
    std::vector<Value> values;
    values.reserve(elements.size());
    for (const Node& element : elements) {
        values.push_back(element.value());
    }
    return elements.empty() ? leaf : Value::array(values);
}

bool KtraceVariable::setElement(std::span<const std::size_t> indexes, const Value& value,
                                const Value& padding, std::size_t& budget) {
    if (!tree_) {
        tree_ = Node{Column::value(0)};
    }
    Node* node = &*tree_;
    for (const std::size_t index : indexes) {
        const std::size_t oldSize = node->elements.size();
        for (Value& element : node->leaf.elements()) {
            node->elements.push_back({std::move(element)});
        }
        node->leaf = {};
        const std::size_t size = std::max(node->elements.size(), index + 1);
        if (size - oldSize > budget) {
            return false;
        }
        budget -= size - oldSize;
        node->elements.resize(size, {padding});
        node = &node->elements[index];
    }
    *node = {value};
    return true;
}

void KtraceVariable::settle() {
    if (tree_) {
        const Value whole = tree_->value();
        const Place at = place(0);
        clear();
        set(0, whole);
        setPlace(0, at);
    }
}

}  // namespace retick
