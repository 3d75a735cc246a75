#include "components/fmu/batch.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/hex.hpp>
#include <cstring>
#include <iterator>

#include "components/native/embedded/retick_worker.h"
#include "core/diagnostic.h"

namespace retick::fmu {
namespace {

template <class T>
T load(const void* from, std::size_t offset) {
    T value;
    std::memcpy(static_cast<void*>(&value), static_cast<const unsigned char*>(from) + offset,
                sizeof value);
    return value;
}

template <class T>
void store(void* to, std::size_t offset, T value) {
    std::memcpy(static_cast<unsigned char*>(to) + offset, static_cast<const void*>(&value),
                sizeof value);
}

}  // namespace

Batch::Batch(Scalar scalar, int version)
    : scalar_(scalar), isWideBoolean_(scalar == Scalar::Boolean && version == 2) {}

void Batch::add(const Member& member) {
    references_.push_back(member.reference);
    for (std::uint32_t element = 0; element < member.count; ++element) {
        offsets_.push_back(member.offset + element * traitsOf(scalar_).size);
    }
    staged_.resize(offsets_.size());
    if (scalar_ == Scalar::Binary) {
        sizes_.resize(offsets_.size());
        binaries_.resize(offsets_.size());
    }
}

std::vector<Batch> Batch::of(const Record& record, int version) {
    std::vector<Batch> batches;
    for (const Member& member : record.members) {
        auto batch = std::ranges::find(batches, member.scalar, &Batch::scalar_);
        if (batch == batches.end()) {
            batch = batches.insert(batch, Batch(member.scalar, version));
        }
        batch->add(member);
    }
    return batches;
}

void Batch::assign(Instance& instance, const Assignment& assignment, int version) {
    Batch batch(assignment.scalar, version);
    batch.add({assignment.scalar, assignment.reference, 0,
               static_cast<std::uint32_t>(assignment.elements.size())});
    if (traitsOf(assignment.scalar).base == Base::String) {
        for (std::size_t index = 0; index < assignment.elements.size(); ++index) {
            batch.stageText(index, assignment.elements[index]);
        }
        instance.set(batch.vector());
        return;
    }
    std::vector<unsigned char> record;
    for (const std::string& element : assignment.elements) {
        record.insert(record.end(), element.begin(), element.end());
    }
    batch.set(instance, record.data());
}

Vector Batch::vector() {
    return {scalar_, references_, staged_.data(), staged_.size(), sizes_.data()};
}

template <class InFmu, class InRecord>
void Batch::gather(const unsigned char* record) {
    void* staged = staged_.data();
    std::size_t at = 0;
    for (const std::uint32_t offset : offsets_) {
        store<InFmu>(staged, at++ * sizeof(InFmu), load<InRecord>(record, offset));
    }
}

template <class InFmu, class InRecord>
void Batch::scatter(unsigned char* record) const {
    const void* staged = staged_.data();
    std::size_t at = 0;
    for (const std::uint32_t offset : offsets_) {
        store(record, offset, static_cast<InRecord>(load<InFmu>(staged, at++ * sizeof(InFmu))));
    }
}

/// A zero byte follows the text, and it lasts until the FMU has been called.
void Batch::stageText(std::size_t index, std::string_view text) {
    if (scalar_ == Scalar::Binary) {
        std::string& bytes = binaries_[index];
        bytes.clear();
        try {
            boost::algorithm::unhex(text.begin(), text.end(), std::back_inserter(bytes));
        } catch (const boost::algorithm::hex_decode_error&) {
            throw Error(fmt::format("a Binary takes pairs of hexadecimal digits, not \"{}\"",
                                    text.substr(0, 80)));
        }
        sizes_[index] = bytes.size();
        text = bytes;
    } else if (text.find('\0') != std::string_view::npos) {
        throw Error("an FMU's String cannot hold a zero byte");
    }
    store(staged_.data(), index * sizeof(const char*), text.data());
}

void Batch::set(Instance& instance, const unsigned char* record) {
    const ScalarTraits& traits = traitsOf(scalar_);
    if (traits.base == Base::String) {
        for (std::size_t index = 0; index < offsets_.size(); ++index) {
            const auto text = load<RetickText>(record, offsets_[index]);
            stageText(index, {retick_text(text), text.size});
        }
    } else if (isWideBoolean_) {
        gather<int, std::uint8_t>(record);
    } else if (traits.size == 8) {
        gather<std::uint64_t>(record);
    } else if (traits.size == 4) {
        gather<std::uint32_t>(record);
    } else if (traits.size == 2) {
        gather<std::uint16_t>(record);
    } else {
        gather<std::uint8_t>(record);
    }
    instance.set(vector());
}

void Batch::get(Instance& instance, unsigned char* record) {
    instance.get(vector());
    const ScalarTraits& traits = traitsOf(scalar_);
    if (traits.base == Base::String) {
        for (std::size_t index = 0; index < offsets_.size(); ++index) {
            const auto* text = load<const char*>(staged_.data(), index * sizeof(const char*));
            if (scalar_ == Scalar::Binary) {
                binaries_[index].clear();
                boost::algorithm::hex_lower(text, text + sizes_[index],
                                            std::back_inserter(binaries_[index]));
                text = binaries_[index].c_str();
            }
            store(record, offsets_[index], retick_put_string(text));
        }
    } else if (isWideBoolean_) {
        scatter<int, bool>(record);
    } else if (traits.size == 8) {
        scatter<std::uint64_t>(record);
    } else if (traits.size == 4) {
        scatter<std::uint32_t>(record);
    } else if (traits.size == 2) {
        scatter<std::uint16_t>(record);
    } else {
        scatter<std::uint8_t>(record);
    }
}

}  // namespace retick::fmu
