#include "components/reaction/path_cache.h"

#include <algorithm>

namespace retick::reaction {
namespace {

/// What a hash table spends on an entry, roughly.
constexpr std::size_t kEntryBytes = 80;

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
    : outputWords_(outputWords), legs_(1), known_(Effects::kLongestPath) {}

Id PathCache::intern(const ControlState& state) {
    const auto [entry, isNew] = numbers_.try_emplace(state, states_.size());
    if (isNew) {
        states_.push_back({&entry->first});
        stateBytes_ += bytesOf(state) + kEntryBytes;
    }
    return entry->second;
}

void PathCache::repeat(Id& state, Rows& rows, Row end, Ports& ports, Store& store) {
    for (; rows.next < end; ++rows.next) {
        const Row row = rows.next;
        ports.loadValues(row);
        const std::uint64_t* inputs = ports.inputs(row);
        Branch branch = states_[state].root;
        std::size_t tests = 0;
        for (;;) {
            while (branch % 2 != 0) {
                const Fork& fork = forks_[branch / 2];
                branch = fork.next[bitAt(inputs, fork.input)];
            }
            if (branch == kMissing) {
                knownCount_ = tests;
                return;
            }
            const Leg& leg = legs_[branch / 2];
            if (leg.code != kNone) {
                store.execute(&code_[leg.code], row);
            }
            if (leg.test == kNone) {
                std::copy_n(&outputs_[leg.outputs], outputWords_, ports.outputs(row));
                state = leg.state;
                break;
            }
            const bool holds = store.words[leg.test] != 0;
            known_[tests++] = holds;
            branch = leg.next[holds];
        }
        ports.storeVariables(row);
    }
}

void PathCache::add(Id from, const Path& path, const std::uint64_t* inputs,
                    const std::uint64_t* outputs, Id to) {
    // With room for all, `branch` stays valid.
    const auto makeRoom = [](auto& items, std::size_t more) {
        if (items.size() + more > items.capacity()) {
            items.reserve(2 * items.size() + more);
        }
    };
    makeRoom(forks_, path.inputs.size());
    makeRoom(legs_, path.legs.size());
    Branch* branch = &states_[from].root;
    Path::Leg previous{};
    for (const Path::Leg& step : path.legs) {
        for (std::size_t index = previous.inputsEnd; index < step.inputsEnd; ++index) {
            if (*branch == kMissing) {
                *branch = 2 * forks_.size() + 1;
                forks_.push_back({path.inputs[index]});
            }
            branch = &forks_[*branch / 2].next[bitAt(inputs, path.inputs[index])];
        }
        if (*branch == kMissing) {
            *branch = 2 * legs_.size();
            Leg& leg = legs_.emplace_back();
            leg.code = addCode(
                std::span(path.code).subspan(previous.codeEnd, step.codeEnd - previous.codeEnd));
            leg.test = step.test;
            if (step.test == kNone) {
                leg.state = to;
                leg.outputs = outputs_.size();
                outputs_.insert(outputs_.end(), outputs, outputs + outputWords_);
            }
        }
        branch = &legs_[*branch / 2].next[step.holds];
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
    return stateBytes_ + bytesOf(states_) + bytesOf(forks_) + bytesOf(legs_) + bytesOf(code_) +
           bytesOf(outputs_) + codeByHash_.size() * kEntryBytes;
}

}  // namespace retick::reaction
