#include "debouncer.h"

#include <retick/retick.h>

#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#else
#include <catch2/catch.hpp>
#endif

struct Button : retick::Reactor {
    retick::In<bool> contact{this, "CONTACT"};
    retick::Out<bool> pressed{this, "PRESSED"};
    Debouncer debouncer;

    void react() override { pressed.set(debouncer.sample(contact())); }
};

TEST_CASE("The button ignores bounces") {
    CHECK(retick::checkTrace<Button>("button.csv"));
}
