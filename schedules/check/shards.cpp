#include "schedules/check/shards.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <queue>
#include <unordered_set>

#include "components/process/descriptor.h"
#include "schedules/suite/folder.h"
#include "schedules/suite/threads.h"

namespace retick {
namespace {

constexpr std::size_t kMostShards = 100'000;

class Hash {
public:
    void add(std::string_view bytes) {
        value_ = XXH3_64bits_withSeed(bytes.data(), bytes.size(), value_);
    }

    /// Every shard reads this of every file, so it is bounded.
    void addEnds(const std::string& file) {
        std::array<char, 64 << 10> end;
        const Descriptor descriptor(open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
        const auto addFrom = [&](std::uint64_t offset) {
            const std::size_t count =
                std::max<ssize_t>(0, pread(descriptor.number(), end.data(), end.size(), offset));
            add({end.data(), count});
            return count;
        };
        if (addFrom(0) == end.size()) {
            const std::uint64_t size = std::max<std::uint64_t>(sizeOf(file), end.size());
            add(std::to_string(size));
            addFrom(size - end.size());
        }
    }

    template <typename Number>
    void add(const std::vector<Number>& numbers) {
        add({reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)});
    }

    std::uint64_t value() const { return value_; }

private:
    std::uint64_t value_ = 0;
};

std::uint64_t hashOf(const ModelEntry& entry) {
    Hash hash;
    hash.add(entry.name());
    hash.addEnds(entry.name());
    for (const TraceFile& file : entry.traceFiles) {
        hash.add(file.path);
        hash.addEnds(file.path);
        hash.add(file.only);
    }
    return hash.value();
}

std::uint64_t workOf(const ModelEntry& entry) {
    // Opening a file and loading a model cost about as much as reading this much trace.
    constexpr std::uint64_t kOverhead = 16 << 10;
    std::uint64_t work = kOverhead;
    for (const TraceFile& file : entry.traceFiles) {
        work += kOverhead + file.bytes * (file.path.ends_with(".zst") ? 4 : 1);
    }
    return entry.problem ? 1 : work * entry.schedule->implementations.size();
}

}  // namespace

Shard Shard::parse(std::string_view text) {
    Shard shard;
    const char* end = text.data() + text.size();
    const auto [slash, fault] = std::from_chars(text.data(), end, shard.index);
    const bool hasSlash = fault == std::errc() && slash != end && *slash == '/';
    if (!hasSlash ||
        std::from_chars(slash + 1, end, shard.count) != std::from_chars_result{end, {}} ||
        shard.count > kMostShards) {
        throw Error(fmt::format("--shard takes I/N, such as 0/4, with N up to {}; not '{}'",
                                kMostShards, text));
    }
    if (shard.index >= shard.count) {
        throw Error(fmt::format(
            "there is no shard {}: shards count from 0, so I must be less than N", text));
    }
    return shard;
}

std::string fingerprint(const Suite& suite, const RunOptions& options, std::size_t jobs) {
    std::vector<std::uint64_t> entries(suite.entries.size());
    forEachSmall(entries.size(), jobs, [&](std::size_t index) {
        options.abort->check();
        entries[index] = hashOf(suite.entries[index]);
    });
    Hash hash;
    hash.add(entries);
    hash.add(options.implementation);
    for (const std::string& word : options.command) {
        hash.add(word);
    }
    std::unordered_set<const Schedule*> seen;
    for (const ModelEntry& entry : suite.entries) {
        if (!entry.problem && seen.insert(entry.schedule.get()).second) {
            hash.addEnds(entry.schedule->file);
        }
    }
    return fmt::format("{:016x}", hash.value());
}

void keepShard(Suite& suite, Shard shard) {
    std::vector<std::pair<std::uint64_t, std::size_t>> largestFirst;
    largestFirst.reserve(suite.entries.size());
    for (std::size_t index = 0; index < suite.entries.size(); ++index) {
        largestFirst.emplace_back(workOf(suite.entries[index]), index);
    }
    std::stable_sort(largestFirst.begin(), largestFirst.end(),
                     [](const auto& a, const auto& b) { return a.first > b.first; });

    using Load = std::pair<std::uint64_t, std::size_t>;
    std::priority_queue<Load, std::vector<Load>, std::greater<>> leastLoaded;
    for (std::size_t index = 0; index < shard.count; ++index) {
        leastLoaded.emplace(0, index);
    }
    std::vector<bool> isKept(suite.entries.size());
    for (const auto& [work, entry] : largestFirst) {
        const auto [load, index] = leastLoaded.top();
        leastLoaded.pop();
        leastLoaded.emplace(load + work, index);
        isKept[entry] = index == shard.index;
    }
    std::erase_if(suite.entries,
                  [&](const ModelEntry& entry) { return !isKept[&entry - suite.entries.data()]; });
}

}  // namespace retick
