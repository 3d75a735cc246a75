#include "traces/name_table.h"

#include <utility>

namespace retick {
namespace {

constexpr std::size_t kFewNames = 32;
constexpr int kMostTries = 8;

}  // namespace

Column* NameTable::find(std::string_view name) {
    padded_.assign(name).append(8, '\0');
    return findPadded({padded_.data(), name.size()});
}

void NameTable::add(std::string_view name, Column& column) {
    const bool isSmall = names_.size() < kFewNames;
    const char* const kept = names_.emplace_back(name).append(8, '\0').data();
    bool isAtHome = insert({keyOf({kept, name.size()}), &column, kept, name.size()});
    if (names_.size() * (isSmall ? 16 : 4) > slots_.size()) {
        --shift_;
        isAtHome = rebuild();
    }
    // Each collision costs a mispredicted branch, and another spreader mostly has none.
    for (int tries = 0; isSmall && !isAtHome && tries < kMostTries; ++tries) {
        spreader_ *= kMixer;
        isAtHome = rebuild();
    }
}

/// Whether every name is at home.
bool NameTable::rebuild() {
    bool areAtHome = true;
    for (const Slot& slot :
         std::exchange(slots_, std::vector<Slot>(std::size_t{1} << (64 - shift_)))) {
        areAtHome = (slot.column == nullptr || insert(slot)) && areAtHome;
    }
    return areAtHome;
}

/// Whether it is at home.
bool NameTable::insert(const Slot& slot) {
    std::size_t index = home(slot.key);
    while (slots_[index].column != nullptr) {
        index = (index + 1) & (slots_.size() - 1);
    }
    slots_[index] = slot;
    return index == home(slot.key);
}

}  // namespace retick
