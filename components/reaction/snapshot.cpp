#include "components/reaction/snapshot.h"

#include <algorithm>
#include <cstring>

namespace retick::reaction {
namespace {

template <typename Item>
void append(std::string& bytes, const Item* items, std::size_t count) {
    bytes.append(reinterpret_cast<const char*>(items), count * sizeof(Item));
}

template <typename Items>
void appendCounted(std::string& bytes, const Items& items) {
    const auto count = static_cast<std::uint32_t>(items.size());
    append(bytes, &count, 1);
    append(bytes, items.data(), count);
}

void requireFit(bool fits) {
    if (!fits) {
        throw Error("the saved state is not one of this model");
    }
}

template <typename Item>
void take(std::string_view& bytes, Item* items, std::size_t count) {
    requireFit(count * sizeof(Item) <= bytes.size());
    std::copy_n(bytes.data(), count * sizeof(Item), reinterpret_cast<char*>(items));
    bytes.remove_prefix(count * sizeof(Item));
}

template <typename Items>
void takeCounted(std::string_view& bytes, Items& items) {
    std::uint32_t count = 0;
    take(bytes, &count, 1);
    requireFit(count <= bytes.size());
    items.resize(count);
    take(bytes, items.data(), count);
}

template <typename Visit>
void forEachLiveSlot(const Plan& plan, const Control& control, std::span<const std::uint32_t> state,
                     const Visit& visit) {
    std::vector<bool> isActive;
    for (const Slot& slot : plan.slots) {
        if (slot.owner != kNone && isActive.empty()) {
            isActive = plan.around(control.restingPlaces(state));
        }
        if (slot.owner == kNone || isActive[slot.owner]) {
            visit(slot);
        }
    }
}

}  // namespace

std::string writeSnapshot(const Plan& plan, const Control& control,
                          std::span<const std::uint32_t> state, const Store& store) {
    std::string bytes;
    appendCounted(bytes, state);
    forEachLiveSlot(plan, control, state, [&](const Slot& slot) {
        append(bytes, &store.words[slot.first], slot.count);
        if (slot.isText) {
            appendCounted(bytes, store.texts[slot.first]);
        }
    });
    return bytes;
}

ControlState readSnapshot(const Plan& plan, const Control& control, std::string_view bytes,
                          Store& store) {
    ControlState state;
    takeCounted(bytes, state);
    forEachLiveSlot(plan, control, state, [&](const Slot& slot) {
        take(bytes, &store.words[slot.first], slot.count);
        if (slot.isText) {
            takeCounted(bytes, store.texts[slot.first]);
        }
        if (slot.twin != kNone) {
            store.words[slot.twin] = store.words[slot.first];
        }
        if (slot.twin != kNone && slot.isText) {
            store.texts[slot.twin] = store.texts[slot.first];
        }
    });
    requireFit(bytes.empty());
    return state;
}

}  // namespace retick::reaction
