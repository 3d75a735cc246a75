#include "components/reaction/path_cache.h"

#include <algorithm>
#include <bit>

namespace retick::reaction {
namespace {

/// What a hash table spends on an entry, roughly.
constexpr std::size_t kEntryBytes = 80;
constexpr std::size_t kFewestShortcuts = 128;
constexpr std::size_t kMostShortcuts = 32768;
constexpr int kMostNarrowInputs = 4;

std::size_t mixed(std::uint64_t bits) {
    return bits * 0x9e3779b97f4a7c15 >> 40;
}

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
    : outputWords_(outputWords), legs_(1), shortcuts_(kFewestShortcuts) {}

Id PathCache::intern(const ControlState& state) {
    const auto [entry, isNew] = numbers_.try_emplace(state, junctions_.size());
    if (isNew) {
        junctions_.push_back({&entry->first});
        stateBytes_ += bytesOf(state) + kEntryBytes;
    }
    return entry->second;
}

void PathCache::repeat(Id& state, Rows& rows, Row end, Ports& ports, Store& store) {
    const bool mayBePlain = !ports.hasValues();
    for (Row row = rows.next; row < end; rows.next = ++row) {
        if (mayBePlain) {
            rows.next = row = isNarrow_ ? repeatPlain<true>(state, row, end, ports)
                                        : repeatPlain<false>(state, row, end, ports);
            if (row == end) {
                return;
            }
        }
        ports.loadValues(row);
        const std::uint64_t* inputs = ports.inputs(row);
        const Leg* leg = nullptr;
        for (Id junction = state;;) {
            leg = find(junction, inputs);
            if (leg == nullptr) {
                missed_ = junction;
                return;
            }
            const Id test = leg->code == kNone ? kNone : store.execute(&code_[leg->code], row);
            if (test == kNone) {
                break;
            }
            junction = exits_[leg->exits + test].junction;
            junction = junction != kNone ? junction : addExit(*leg, test);
        }
        std::uint64_t* outputs = ports.outputs(row);
        outputs[0] = outputs_[leg->outputs];
        if (outputWords_ > 1) {
            std::copy_n(&outputs_[leg->outputs], outputWords_, outputs);
        }
        state = leg->next;
        ports.storeVariables(row);
    }
}

inline PathCache::Shortcut* PathCache::windowOf(Id junction) {
    return &shortcuts_[std::size_t{junction} * 0x2545f491 & windowMask()];
}

inline PathCache::Shortcut& PathCache::shortcutFor(Id junction, std::uint64_t inputs) {
    const std::uint64_t asked = isNarrow_ ? askedByAny_ : junctions_[junction].asked;
    return windowOf(junction)[mixed(inputs & asked) & windowMask()];
}

/// The ticks that only change control and presence need nothing but their shortcuts.
template <bool isNarrow>
Row PathCache::repeatPlain(Id& state, Row row, Row end, Ports& ports) {
    const std::uint64_t* inputs = ports.inputs(row);
    std::uint64_t* outputs = ports.outputs(row);
    const std::size_t inputWords = ports.inputWords();
    const std::size_t mask = windowMask();
    Id junction = state;
    std::uint64_t asked = isNarrow ? askedByAny_ : junctions_[junction].asked;
    Shortcut* window = windowOf(junction);
    Shortcut* last = nullptr;
    for (; row < end; ++row, inputs += inputWords) {
        Shortcut& shortcut = window[mixed(*inputs & asked) & mask];
        if (shortcut.plainJunction != junction || (*inputs & shortcut.asked) != shortcut.given) {
            break;
        }
        *outputs++ = shortcut.outputs;
        junction = shortcut.leg.next;
        window = shortcut.nextWindow;
        asked = isNarrow ? asked : shortcut.nextAsked;
        last = &shortcut;
    }
    if (last != nullptr) {
        last->nextAsked = junctions_[junction].asked;
    }
    state = junction;
    return row;
}

inline const PathCache::Leg* PathCache::find(Id junction, const std::uint64_t* inputs) {
    const Shortcut& shortcut = shortcutFor(junction, *inputs);
    return shortcut.leg.junction == junction && (*inputs & shortcut.asked) == shortcut.given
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
        asked |= bitOf(fork.input);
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
    if (displaced_ > windowMask() && shortcuts_.size() < kMostShortcuts) {
        shortcuts_.assign(4 * shortcuts_.size(), {});
        displaced_ = 0;
    }
    Shortcut& shortcut = shortcutFor(junction, *inputs);
    displaced_ += shortcut.leg.junction != kNone ? 1 : 0;
    shortcut = {.asked = asked,
                .given = *inputs & asked,
                .nextAsked = junctions_[leg.next].asked,
                .nextWindow = windowOf(leg.next),
                .outputs = outputs_[leg.outputs],
                .plainJunction = leg.code == kNone && outputWords_ == 1 ? junction : kNone,
                .leg = leg};
    return &leg;
}

Id PathCache::addExit(const Leg& leg, Id test) {
    junctions_.push_back({.testCount = test + 1, .from = leg.junction, .exits = leg.exits});
    return exits_[leg.exits + test].junction = junctions_.size() - 1;
}

std::span<const std::uint8_t> PathCache::known() {
    known_.resize(junctions_[missed_].testCount);
    for (const Junction* at = &junctions_[missed_]; at->from != kNone; at = &junctions_[at->from]) {
        for (Id test = junctions_[at->from].testCount; test < at->testCount; ++test) {
            known_[test] = exits_[at->exits + test].holds != (test + 1 == at->testCount);
        }
    }
    return known_;
}

void PathCache::add(const Path& path, const std::uint64_t* inputs, const std::uint64_t* outputs,
                    Id to) {
    // The inputs that were asked for on the way here need not be asked for again.
    std::vector<Id> settled;
    Id lastFork = kNone;
    for (Id junction = missed_; junction != kNone; junction = junctions_[junction].from) {
        for (Branch branch = junctions_[junction].root; branch % 2 != 0;) {
            const Fork& fork = forks_[branch / 2];
            lastFork = junction == missed_ ? branch / 2 : lastFork;
            settled.push_back(fork.input);
            branch = fork.next[bitAt(inputs, fork.input)];
        }
    }
    std::sort(settled.begin(), settled.end());
    Junction& junction = junctions_[missed_];
    const auto attach = [&](Branch branch) {
        (lastFork == kNone ? junction.root
                           : forks_[lastFork].next[bitAt(inputs, forks_[lastFork].input)]) = branch;
    };
    for (const Id input : path.inputs) {
        if (!std::binary_search(settled.begin(), settled.end(), input)) {
            attach(2 * forks_.size() + 1);
            lastFork = forks_.size();
            forks_.push_back({input});
            junction.asked |= input < 64 ? std::uint64_t{1} << input : 0;
        }
    }
    askedByAny_ |= junction.asked;
    isNarrow_ = std::popcount(askedByAny_) <= kMostNarrowInputs;

    const std::uint32_t done = junction.testCount;
    attach(2 * legs_.size());
    legs_.push_back(
        {addCode(std::span(path.code).subspan(done == 0 ? 0 : path.tests[done - 1].codeEnd)),
         static_cast<Id>(exits_.size() - done), static_cast<Id>(outputs_.size()), to, missed_});
    for (const Path::Test& test : std::span(path.tests).subspan(done)) {
        exits_.push_back({kNone, test.holds});
    }
    outputs_.insert(outputs_.end(), outputs, outputs + outputWords_);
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
           bytesOf(exits_) + bytesOf(outputs_) + codeByHash_.size() * kEntryBytes;
}

}  // namespace retick::reaction
