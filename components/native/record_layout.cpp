#include "components/native/record_layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>
#include <utility>

namespace retick {
namespace {

std::uint32_t elementSizeOf(const Type& type) {
    switch (type.base) {
        case Base::Untyped:
        case Base::Pure:
            return 0;
        case Base::Bool:
            return 1;
        case Base::Integer:
            return type.width > 64 ? (type.width + 31) / 32 * 4
                                   : std::bit_ceil((type.width + 7) / 8);
        case Base::Float:
            return sizeof(float);
        case Base::Real:
            return sizeof(double);
        case Base::String:
            break;
    }
    return sizeof(RetickText);
}

template <class T>
T load(const unsigned char* from) {
    T value;
    std::memcpy(&value, from, sizeof value);
    return value;
}

template <class T>
void store(unsigned char* to, T value) {
    std::memcpy(to, &value, sizeof value);
}

/// Whether each element fits a word.
bool hasWords(const Slot& slot) {
    return slot.port.type.base != Base::String && slot.elementSize <= 8;
}

/// Whether a cell's word is all there is to move.
bool isWord(const Slot& slot) {
    return slot.port.type.shape.empty() && hasWords(slot);
}

template <class T>
void storeWords(const std::uint64_t* words, std::size_t count, unsigned char* to,
                std::size_t stride) {
#pragma GCC unroll 8
    for (std::size_t at = 0; at < count; ++at) {
        if constexpr (std::is_same_v<T, float>) {
            store(to + at * stride, static_cast<float>(std::bit_cast<double>(words[at])));
        } else {
            store(to + at * stride, static_cast<T>(words[at]));
        }
    }
}

void packWords(const Slot& slot, const std::uint64_t* words, std::size_t count, unsigned char* to,
               std::size_t stride) {
    switch (slot.elementSize) {
        case 1:
            return storeWords<std::uint8_t>(words, count, to, stride);
        case 2:
            return storeWords<std::uint16_t>(words, count, to, stride);
        case 4:
            return slot.port.type.base == Base::Float
                       ? storeWords<float>(words, count, to, stride)
                       : storeWords<std::uint32_t>(words, count, to, stride);
        case 8:
            return storeWords<std::uint64_t>(words, count, to, stride);
        default:
            return;
    }
}

template <class T, class Convert>
void loadWords(const unsigned char* from, std::size_t stride, std::uint64_t* words,
               std::size_t count, Convert convert) {
#pragma GCC unroll 8
    for (std::size_t at = 0; at < count; ++at) {
        words[at] = convert(load<T>(from + at * stride));
    }
}

template <class T>
void loadIntegers(const Type& type, const unsigned char* from, std::size_t stride,
                  std::uint64_t* words, std::size_t count) {
    const std::uint64_t mask = ~std::uint64_t{0} >> (64 - type.width);
    const std::uint64_t sign = type.isSigned ? std::uint64_t{1} << (type.width - 1) : 0;
    loadWords<T>(from, stride, words, count, [=](T bits) { return ((bits & mask) ^ sign) - sign; });
}

/// Tells the kind of the cells.
Kind unpackWords(const Slot& slot, const unsigned char* from, std::size_t stride,
                 std::uint64_t* words, std::size_t count) {
    const Type& type = slot.port.type;
    if (type.base == Base::Bool) {
        loadWords<std::uint8_t>(from, stride, words, count, [](auto bits) { return bits != 0; });
        return Kind::Bool;
    }
    if (type.base == Base::Float) {
        loadWords<float>(from, stride, words, count,
                         [](double number) { return std::bit_cast<std::uint64_t>(number); });
        return Kind::Float;
    }
    if (type.base == Base::Real) {
        loadWords<std::uint64_t>(from, stride, words, count, std::identity());
        return Kind::Real;
    }
    switch (slot.elementSize) {
        case 0:
            return Kind::Pure;
        case 1:
            loadIntegers<std::uint8_t>(type, from, stride, words, count);
            break;
        case 2:
            loadIntegers<std::uint16_t>(type, from, stride, words, count);
            break;
        case 4:
            loadIntegers<std::uint32_t>(type, from, stride, words, count);
            break;
        default:
            loadIntegers<std::uint64_t>(type, from, stride, words, count);
    }
    return Kind::Int;
}

void packValue(const Slot& slot, const Value& value, unsigned char*& to, Worker& worker) {
    if (value.kind() == Kind::Array) {
        for (const Value& element : value.elements()) {
            packValue(slot, element, to, worker);
        }
        return;
    }
    if (slot.port.type.base == Base::String) {
        store(to, worker.putText(value.bytes()));
    } else if (slot.elementSize > 8) {
        value.toBits({reinterpret_cast<std::uint32_t*>(to), slot.elementSize / 4});
    } else {
        const std::uint64_t word = value.word();
        packWords(slot, &word, 1, to, 0);
    }
    to += slot.elementSize;
}

Value unpackValue(const Slot& slot, std::size_t depth, const unsigned char*& from,
                  const Worker& worker) {
    const Type& type = slot.port.type;
    if (depth < type.shape.size()) {
        std::vector<Value> elements;
        elements.reserve(type.shape[depth]);
        if (depth + 1 == type.shape.size() && hasWords(slot)) {
            std::vector<std::uint64_t> words(type.shape[depth]);
            const Kind kind = unpackWords(slot, from, slot.elementSize, words.data(), words.size());
            from += words.size() * slot.elementSize;
            for (const std::uint64_t word : words) {
                elements.emplace_back(kind == Kind::Int && !type.isSigned && (word >> 63) != 0
                                          ? Kind::Unsigned
                                          : kind,
                                      word);
            }
        }
        while (elements.size() < type.shape[depth]) {
            elements.push_back(unpackValue(slot, depth + 1, from, worker));
        }
        return Value::array(elements);
    }
    const unsigned char* element = std::exchange(from, from + slot.elementSize);
    if (type.base == Base::String) {
        return Value::string(std::string(worker.text(load<RetickText>(element))));
    }
    return Value::fromBits({reinterpret_cast<const std::uint32_t*>(element), slot.elementSize / 4},
                           type.width, type.isSigned);
}

}  // namespace

RecordLayout::RecordLayout(const std::vector<Port>& ports) {
    std::uint64_t end = 0;
    std::uint32_t alignment = 1;
    for (const Port& port : ports) {
        Slot slot{.port = port, .elementSize = elementSizeOf(port.type)};
        std::uint64_t elements = 1;
        for (const std::uint32_t length : port.type.shape) {
            elements = std::min<std::uint64_t>(elements * length, kWorkerAreaSize);
        }
        const std::uint32_t own = slot.elementSize > 8 ? 4 : std::max(slot.elementSize, 1U);
        alignment = std::max(alignment, own);
        slot.elements = elements;
        slot.offset = (end + own - 1) / own * own;
        end = slot.offset + elements * slot.elementSize;
        if (end + ports.size() + 8 > kWorkerAreaSize) {
            throw Error(fmt::format("with '{}', the values of one tick take more than {} MB",
                                    port.name, kWorkerAreaSize >> 20));
        }
        slots.push_back(std::move(slot));
    }
    for (Slot& slot : slots) {
        slot.presence = slot.port.type.isVariable ? 0 : end++;
    }
    size = (end + alignment - 1) / alignment * alignment;
}

void pack(const Slot& slot, std::size_t recordSize, const Column& column, Row first,
          std::size_t count, Worker& worker) {
    unsigned char* records = worker.request();
    const Kind* kinds = column.kinds() + first;
    if (!slot.port.type.isVariable) {
        unsigned char* presence = records + slot.presence;
#pragma GCC unroll 8
        for (std::size_t at = 0; at < count; ++at) {
            presence[at * recordSize] = isPresent(kinds[at]) ? 1 : 0;
        }
    }
    if (isWord(slot)) {
        packWords(slot, column.words() + first, count, records + slot.offset, recordSize);
        return;
    }
    for (std::size_t at = 0; at < count; ++at) {
        unsigned char* to = records + at * recordSize + slot.offset;
        if (kinds[at] == Kind::String) {
            store(to, worker.putText(column.bytes(first + at)));
        } else if (isPresent(kinds[at])) {
            packValue(slot, column.value(first + at), to, worker);
        }
    }
}

void unpack(const Slot& slot, std::size_t recordSize, const Worker& worker, Column& column,
            Row first, std::size_t count) {
    const Type& type = slot.port.type;
    const unsigned char* records = worker.reply();
    const unsigned char* presence = records + slot.presence;
    if (!isWord(slot)) {
        for (std::size_t at = 0; at < count; ++at) {
            const unsigned char* from = records + at * recordSize + slot.offset;
            if (!type.isVariable && presence[at * recordSize] == 0) {
                column.setPresent(first + at, false);
            } else if (type.base == Base::String && type.shape.empty()) {
                column.setString(first + at, worker.text(load<RetickText>(from)));
            } else {
                column.set(first + at, unpackValue(slot, 0, from, worker));
            }
        }
        return;
    }
    Kind* kinds = column.kinds() + first;
    std::uint64_t* words = column.words() + first;
    const Kind kind = unpackWords(slot, records + slot.offset, recordSize, words, count);
    if (kind == Kind::Int && type.width == 64 && !type.isSigned) {
        for (std::size_t at = 0; at < count; ++at) {
            kinds[at] = (words[at] >> 63) != 0 ? Kind::Unsigned : Kind::Int;
        }
    } else {
        std::fill_n(kinds, count, kind);
    }
    if (!type.isVariable) {
#pragma GCC unroll 8
        for (std::size_t at = 0; at < count; ++at) {
            const int mask = -static_cast<int>(presence[at * recordSize] != 0);
            kinds[at] = static_cast<Kind>(static_cast<int>(kinds[at]) & mask);
        }
    }
}

}  // namespace retick
