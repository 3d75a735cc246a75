// Moves all inputs or outputs of one type between a tick's record and the FMU, in one call.
#pragma once

#include <string>
#include <vector>

#include "components/fmu/instance.h"

namespace retick::fmu {

class Batch {
public:
    /// One for each type that the record holds.
    static std::vector<Batch> of(const Record& record, int version);
    /// Sets a parameter or a start value.
    static void assign(Instance& instance, const Assignment& assignment, int version);

    void set(Instance& instance, const unsigned char* record);
    void get(Instance& instance, unsigned char* record);

private:
    Batch(Scalar scalar, int version);
    void add(const Member& member);
    void stageText(std::size_t index, std::string_view text);
    Vector vector();
    template <class InFmu, class InRecord = InFmu>
    void gather(const unsigned char* record);
    template <class InFmu, class InRecord = InFmu>
    void scatter(unsigned char* record) const;

    Scalar scalar_;
    /// Whether these are FMI 2's booleans, which are ints.
    bool isWideBoolean_;
    std::vector<std::uint32_t> references_;
    /// Of each element in the record.
    std::vector<std::uint32_t> offsets_;
    /// Room for the elements in any of FMI's types.
    std::vector<std::uint64_t> staged_;
    std::vector<std::size_t> sizes_;
    std::vector<std::string> binaries_;
};

}  // namespace retick::fmu
