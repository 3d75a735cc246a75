#include "traces/name_table.h"

#include <utility>

namespace retick {

Column* NameTable::find(std::string_view name) {
    padded_.assign(name).append(8, '\0');
    return findPadded({padded_.data(), name.size()});
}

void NameTable::add(std::string_view name, Column& column) {
    // Few names collide in a table this empty, and each collision costs a mispredicted branch.
    if (names_.size() * (names_.size() < 64 ? 16 : 4) >= slots_.size()) {
        --shift_;
        for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(slots_.size() * 2))) {
            if (slot.column != nullptr) {
                insert(slot);
            }
        }
    }
    const char* const kept = names_.emplace_back(name).append(8, '\0').data();
    insert({keyOf({kept, name.size()}), &column, kept, name.size()});
}

void NameTable::insert(const Slot& slot) {
    std::size_t index = home(slot.key);
    while (slots_[index].column != nullptr) {
        index = (index + 1) & (slots_.size() - 1);
    }
    slots_[index] = slot;
}

}  // namespace retick
