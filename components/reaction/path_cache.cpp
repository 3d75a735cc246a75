#include "components/reaction/path_cache.h"

#include <algorithm>

namespace retick::reaction {
namespace {

/// What a hash table spends on an entry, roughly.
constexpr std::size_t kEntryBytes = 80;
constexpr std::size_t kFewestShortcuts = 64;
constexpr std::size_t kMostShortcuts = 16384;

template <typename Item>
std::size_t bytesOf(const std::vector<Item>& items) {
    return items.size() * sizeof(Item);
}

template <typename Item>
std::size_t hashOf(std::span<const Item> items) {
    return std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(items.data()), items.size_bytes()});
}

}  // namespace

std::size_t PathCache::Hash::operator()(const ControlState& state) const {
    return hashOf(std::span(state));
}

PathCache::PathCache(std::size_t outputWords)
    : outputWords_(outputWords), legs_(1), shortcuts_(kFewestShortcuts), known_(Effects::kLongestPath) {}

Id PathCache::intern(const ControlState& state) {
    const auto [entry, isNew] = numbers_.try_emplace(state);
    if (isNew) {
        entry->second = addJunction(&entry->first);
        stateBytes_ += bytesOf(state) + kEntryBytes;
    }
    return entry->second;
}

Id PathCache::addJunction(const ControlState* state) {
    junctions_.push_back({state});
    return junctions_.size() - 1;
}

void PathCache::repeat(Id& state, Rows& rows, Row end, Ports& ports, Store& store) {
    const bool mayBePlain = !ports.hasValues();
    for (; rows.next < end; ++rows.next) {
        if (mayBePlain && (rows.next = repeatPlain(state, rows.next, end, ports)) == end) {
            return;
        }
        const Row row = rows.next;
        ports.loadValues(row);
        const std::uint64_t* inputs = ports.inputs(row);
        const Leg* leg = find(state, inputs);
        for (knownCount_ = 0; leg != nullptr;) {
            if (leg->code != kNone) {
                store.execute(&code_[leg->code], row);
            }
            if (leg->test == kNone) {
                break;
            }
            const bool holds = store.words[leg->test] != 0;
            known_[knownCount_++] = holds;
            leg = find(leg->next[holds], inputs);
        }
        if (leg == nullptr) {
            return;
        }
        std::uint64_t* outputs = ports.outputs(row);
        outputs[0] = outputs_[leg->outputs];
        std::copy_n(&outputs_[leg->outputs] + 1, outputWords_ - 1, outputs + 1);
        state = leg->next[0];
        ports.storeVariables(row);
    }
}

/// The ticks that only change control and presence need nothing but their shortcuts.
Row PathCache::repeatPlain(Id& state, Row row, Row end, Ports& ports) {
    const std::uint64_t* inputs = ports.inputs(row);
    std::uint64_t* outputs = ports.outputs(row);
    const std::size_t inputWords = ports.inputWords();
    Id junction = state;
    std::uint64_t asked = junctions_[junction].asked;
    Shortcut* last = nullptr;
    for (; row < end; ++row, inputs += inputWords) {
        Shortcut& shortcut = shortcutFor(junction, *inputs & asked);
        if (shortcut.junction != junction || (*inputs & shortcut.asked) != shortcut.given ||
            !shortcut.isPlain) {
            break;
        }
        *outputs++ = shortcut.outputs;
        junction = shortcut.leg.next[0];
        asked = shortcut.nextAsked;
        last = &shortcut;
    }
    if (last != nullptr) {
        last->nextAsked = junctions_[junction].asked;
    }
    state = junction;
    return row;
}

inline const PathCache::Leg* PathCache::find(Id junction, const std::uint64_t* inputs) {
    const Shortcut& shortcut = shortcutFor(junction, *inputs & junctions_[junction].asked);
    return shortcut.junction == junction && (*inputs & shortcut.asked) == shortcut.given
               ? &shortcut.leg
               : search(junction, inputs);
}

/// Goes down the tree, and leaves a shortcut. Null if the path is not known.
const PathCache::Leg* PathCache::search(Id junction, const std::uint64_t* inputs) {
    Branch branch = junctions_[junction].root;
    std::uint64_t asked = 0;
    Id highest = 0;
    while (branch % 2 != 0) {
        const Fork& fork = forks_[branch / 2];
        asked |= std::uint64_t{1} << (fork.input % 64);
        highest = std::max(highest, fork.input);
        branch = fork.next[bitAt(inputs, fork.input)];
    }
    if (branch == kMissing) {
        return nullptr;
    }
    const Leg& leg = legs_[branch / 2];
    if (highest >= 64) {
        return &leg;
    }
    if (displaced_ > shortcuts_.size() && shortcuts_.size() < kMostShortcuts) {
        shortcuts_.assign(4 * shortcuts_.size(), {});
        displaced_ = 0;
    }
    Shortcut& shortcut = shortcutFor(junction, *inputs & junctions_[junction].asked);
    displaced_ += shortcut.junction != kNone ? 1 : 0;
    const bool isLast = leg.test == kNone;
    shortcut = {asked,
                *inputs & asked,
                junctions_[leg.next[0]].asked,
                isLast ? outputs_[leg.outputs] : 0,
                junction,
                isLast && leg.code == kNone && outputWords_ == 1,
                leg};
    return &leg;
}

void PathCache::add(Id from, const Path& path, const std::uint64_t* inputs,
                    const std::uint64_t* outputs, Id to) {
    Id junction = from;
    Path::Leg previous{};
    for (const Path::Leg& step : path.legs) {
        // The Fork that holds the branch, or kNone at the root.
        Id parent = kNone;
        const auto branch = [&]() -> Branch& {
            return parent == kNone ? junctions_[junction].root
                                   : forks_[parent].next[bitAt(inputs, forks_[parent].input)];
        };
        for (std::size_t index = previous.inputsEnd; index < step.inputsEnd; ++index) {
            if (const Id input = path.inputs[index]; branch() == kMissing) {
                branch() = 2 * forks_.size() + 1;
                forks_.push_back({input});
                junctions_[junction].asked |= input < 64 ? std::uint64_t{1} << input : 0;
            }
            parent = branch() / 2;
        }
        if (branch() == kMissing) {
            branch() = 2 * legs_.size();
            Leg& leg = legs_.emplace_back();
            leg.code = addCode(
                std::span(path.code).subspan(previous.codeEnd, step.codeEnd - previous.codeEnd));
            leg.test = step.test;
            leg.next[0] = step.test == kNone ? to : addJunction(nullptr);
            if (step.test == kNone) {
                leg.outputs = outputs_.size();
                outputs_.insert(outputs_.end(), outputs, outputs + outputWords_);
            } else {
                leg.next[1] = addJunction(nullptr);
            }
        }
        junction = legs_[branch() / 2].next[step.holds];
        previous = step;
    }
}

/// Many legs do the same, and sharing their code keeps it in the processor's cache.
Id PathCache::addCode(std::span<const Instruction> code) {
    if (code.empty()) {
        return kNone;
    }
    const std::size_t hash = hashOf(code);
    const auto [first, last] = codeByHash_.equal_range(hash);
    for (auto entry = first; entry != last; ++entry) {
        const auto known = code_.begin() + entry->second;
        const auto [left, right] = std::mismatch(code.begin(), code.end(), known, code_.end());
        if (left == code.end() && right->opcode == Opcode::Return) {
            return entry->second;
        }
    }
    const Id start = code_.size();
    code_.insert(code_.end(), code.begin(), code.end());
    code_.emplace_back();
    codeByHash_.emplace(hash, start);
    return start;
}

std::size_t PathCache::bytes() const {
    return stateBytes_ + bytesOf(junctions_) + bytesOf(forks_) + bytesOf(legs_) + bytesOf(code_) +
           bytesOf(outputs_) + codeByHash_.size() * kEntryBytes;
}

}  // namespace retick::reaction
