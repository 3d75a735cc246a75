#include "core/component.h"

namespace retick {

void Component::step(Row /*row*/) {
    throw Error("the component overrides neither 'step' nor 'advance'");
}

void Component::advance(Rows& rows) {
    for (; rows.next < rows.end; ++rows.next) {
        step(rows.next);
    }
}

void Component::restore(std::string_view /*state*/) {}

}  // namespace retick
