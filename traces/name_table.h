// Finds the column of a name in a few instructions, whatever order the names come in.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "core/column.h"
#include "traces/words.h"

namespace retick {

class NameTable {
public:
    /// Null if it was never added. The eight bytes behind the name must be readable.
    Column* findPadded(std::string_view name) const {
        const std::uint64_t key = keyOf(name);
        for (std::size_t index = home(key);; index = (index + 1) & (slots_.size() - 1)) {
            const Slot& slot = slots_[index];
            const bool matches =
                slot.key == key && slot.size == name.size() &&
                (name.size() < 8 || std::memcmp(slot.name, name.data(), slot.size) == 0);
            if (matches || slot.column == nullptr) {
                return slot.column;
            }
        }
    }
    /// For a name of under eight bytes, given as a word. Null also if another name has its slot,
    /// which a small table avoids.
    Column* findAtHome(std::uint64_t word) const {
        const Slot& slot = slots_[home(word)];
        return slot.key == word ? slot.column : nullptr;
    }
    Column* find(std::string_view name);
    void add(std::string_view name, Column& column);
    std::size_t size() const { return names_.size(); }

private:
    static constexpr std::uint64_t kMixer = 0x9e3779b97f4a7c15;

    struct Slot {
        std::uint64_t key = 0;
        Column* column = nullptr;
        const char* name = nullptr;
        std::size_t size = 0;
    };

    /// A short name is its own key, and a long one is hashed to a key that no short one has.
    static std::uint64_t keyOf(std::string_view name) {
        const std::uint64_t longMark = name.size() >= 8 ? std::uint64_t{1} << 63 : 0;
        std::uint64_t hash = 0;
        for (; name.size() >= 8; name.remove_prefix(8)) {
            hash = std::rotl((hash ^ loadWord(name.data())) * kMixer, 29);
        }
        return (hash ^ firstBytes(loadWord(name.data()), name.size())) | longMark;
    }
    std::size_t home(std::uint64_t key) const { return (key * spreader_) >> shift_; }
    bool insert(const Slot& slot);
    bool rebuild();

    std::vector<Slot> slots_{16};
    int shift_ = 60;
    std::uint64_t spreader_ = kMixer;
    std::deque<std::string> names_;
    std::string padded_;
};

}  // namespace retick
