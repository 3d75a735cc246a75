#include "tests/support/sandbox.h"

namespace retick::test {

std::filesystem::path sourceFolder() {
    return RETICK_SOURCE;
}

std::filesystem::path buildFolder() {
    return RETICK_BUILD;
}

}  // namespace retick::test
