// Spreads independent pieces of work over the cores.
#pragma once

#include <cstddef>
#include <functional>

namespace retick {

/// `jobs`, or for 0 the number of cores that this process may use.
std::size_t threadsFor(std::size_t jobs);

/// Calls `work` for each index below `count`, on this thread and as many more as `jobs` allows.
/// The first exception ends it, and is thrown on.
void forEachIndex(std::size_t count, std::size_t jobs,
                  const std::function<void(std::size_t)>& work);

/// The same for pieces so small that a thread pays only for hundreds of them.
void forEachSmall(std::size_t count, std::size_t jobs,
                  const std::function<void(std::size_t)>& work);

}  // namespace retick
