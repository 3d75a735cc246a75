#include "core/value.h"

#include "tests/support/catch.h"

using namespace retick;

TEST_CASE("an integer has the narrowest kind that holds it") {
    CHECK(Value::unsignedInteger(5) == Value::integer(5));
    CHECK(Value::unsignedInteger(~0ULL).kind() == Kind::Unsigned);
}
