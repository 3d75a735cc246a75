#include "components/fmu/plan.h"

#include <nlohmann/json.hpp>

namespace retick::fmu {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Member, scalar, reference, offset, count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Record, members, size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Assignment, name, scalar, reference, isStructural, elements)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Plan, version, identifier, token, library, resources, step,
                                   tolerance, samplesAfter, assignments, inputs, outputs)

// CBOR carries any bytes in a string, and reals bit for bit.
std::string Plan::encode() const {
    std::string bytes;
    nlohmann::json::to_cbor(*this, bytes);
    return bytes;
}

Plan Plan::decode(std::string_view bytes) {
    return nlohmann::json::from_cbor(bytes).get<Plan>();
}

}  // namespace retick::fmu
