// The expansions that need variables or signals of their own.
#include "components/esterel/kernel.h"

namespace retick::esterel {

using reaction::DataType;
using reaction::Id;
using reaction::Op;

Id Kernel::addVariable(std::string name, DataType type) {
    program_.variables.push_back({std::move(name), type});
    return program_.variables.size() - 1;
}

Id Kernel::repeat(Id count, Id body, bool isPositive) {
    const Id counter = addVariable("the count of 'repeat'", DataType::Integer);
    const auto integer = [this](std::int64_t value) {
        return program_.add({.type = DataType::Integer, .constant = Value::integer(value)});
    };
    const Id left =
        program_.add({.op = Op::Variable, .type = DataType::Integer, .target = counter});
    const auto exceeds = [&](std::int64_t value) {
        return program_.add({.op = Op::Greater, .operands = {left, integer(value)}});
    };
    const Id fewer = program_.add(
        {.op = Op::Subtract, .type = DataType::Integer, .operands = {left, integer(1)}});
    const Id trap = openTrap();
    const Id countDown = test(Do::If, exceeds(1), {assign(counter, fewer), exit(trap)});
    closeTrap(trap, {compound(Do::Loop, {sequence({body, countDown})})});
    const Id start = isPositive ? trap : test(Do::If, exceeds(0), {trap});
    return add({.what = Do::Scope,
                .children = {sequence({assign(counter, count), start})},
                .variables = {counter}});
}

Id Kernel::suspendAfterCount(Id body, const reaction::Delay& delay) {
    const auto suspends = static_cast<Id>(program_.signals.size());
    program_.signals.push_back({"the delay of 'suspend'"});
    const Id watcher = sequence({abort(simple(Do::Halt), delay),
                                 eachTick(test(Do::Present, delay.test, {emit(suspends)}))});
    const Id present = program_.add({.op = Op::Present, .target = suspends});
    const Id suspended = add({.what = Do::Suspend, .children = {body}, .delays = {{present}}});
    return add(
        {.what = Do::Scope, .children = {beside(suspended, watcher)}, .signals = {suspends}});
}

Id Kernel::discard(Id value) {
    const Id variable = addVariable("an argument of a task", program_.expressions[value].type);
    return add({.what = Do::Scope, .children = {assign(variable, value)}, .variables = {variable}});
}

}  // namespace retick::esterel
