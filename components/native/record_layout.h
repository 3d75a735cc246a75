// How the inputs or outputs of one tick lie in a worker's request or reply.
#pragma once

#include <cstdint>
#include <vector>

#include "components/native/worker.h"
#include "core/column.h"
#include "core/type.h"

namespace retick {

/// One port within a record. An element is stored as C would: a Bool in one byte, an Integer in 1,
/// 2, 4 or 8 (or, past 64 bits, in 32-bit words, lowest first), a Real as a double, a Float as a
/// float, and a String as a RetickText. An array's elements follow each other, last index fastest.
struct Slot {
    Port port;
    std::uint32_t offset = 0;
    std::uint32_t elementSize = 0;
    std::uint32_t elements = 1;
    /// The offset of the byte that is 1 if a signal is present. A variable has none.
    std::uint32_t presence = 0;
};

/// The records of a call's ticks follow each other, `size` bytes apart.
struct RecordLayout {
    /// The slots are in the order of the ports, each aligned for its type, so ports of one type
    /// that follow each other form a C array. The bytes of presence come last.
    explicit RecordLayout(const std::vector<Port>& ports);

    std::vector<Slot> slots;
    std::uint32_t size = 0;
};

/// Writes `count` rows of a column, which has the slot's type, into the worker's request.
void pack(const Slot& slot, std::size_t recordSize, const Column& column, Row first,
          std::size_t count, Worker& worker);
/// Sets `count` rows of a column from the worker's reply. Bits above an Integer's width are
/// ignored.
void unpack(const Slot& slot, std::size_t recordSize, const Worker& worker, Column& column,
            Row first, std::size_t count);

}  // namespace retick
