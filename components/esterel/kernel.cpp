// The expansions that need variables or signals of their own.
#include "components/esterel/kernel.h"

#include <algorithm>
#include <utility>

namespace retick::esterel {

using reaction::DataType;
using reaction::Id;
using reaction::Op;

Id Kernel::addVariable(std::string name, DataType type) {
    program_.variables.push_back({std::move(name), type});
    return program_.variables.size() - 1;
}

Id Kernel::addSignal(std::string name) {
    program_.signals.push_back({std::move(name)});
    return program_.signals.size() - 1;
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

Id Kernel::suspendAfterCount(Id body, reaction::Delay delay) {
    const Id suspends = addSignal("the delay of 'suspend'");
    const Id counter = addVariable("the count of 'suspend'", DataType::Integer);
    const Id count = assign(counter, delay.count);
    delay.count = program_.add({.op = Op::Variable, .type = DataType::Integer, .target = counter});
    const Id watcher = sequence({abort(simple(Do::Halt), delay),
                                 eachTick(test(Do::Present, delay.test, {emit(suspends)}))});
    const Id present = program_.add({.op = Op::Present, .target = suspends});
    const Id suspended = add({.what = Do::Suspend, .children = {body}, .delays = {{present}}});
    return add({.what = Do::Scope,
                .children = {sequence({count, beside(suspended, watcher)})},
                .signals = {suspends},
                .variables = {counter}});
}

bool Kernel::readsSignal(Id expression) const {
    const reaction::Expression& read = program_.expressions[expression];
    return read.op == Op::Value || std::any_of(read.operands.begin(), read.operands.end(),
                                               [this](Id each) { return readsSignal(each); });
}

/// An Abort takes its counts before it starts its body, so such counts are taken beside the body.
Id Kernel::addAbort(reaction::Statement abort) {
    const auto mayWait = [this](const reaction::Delay& delay) {
        return delay.count != reaction::kNone && readsSignal(delay.count);
    };
    if (!abort.isWeak || std::none_of(abort.delays.begin(), abort.delays.end(), mayWait)) {
        return add(std::move(abort));
    }
    const Id trap = openTrap();
    const Id body = sequence({std::exchange(abort.children[0], simple(Do::Halt)), exit(trap)});
    std::vector<Id> endings;
    std::vector<Id> handlers;
    for (std::size_t index = 1; index < abort.children.size(); ++index) {
        endings.push_back(addSignal("the delay of 'weak abort'"));
        const Id leave = sequence({emit(endings.back()), exit(trap)});
        handlers.push_back(test(Do::Present,
                                program_.add({.op = Op::Present, .target = endings.back()}),
                                {std::exchange(abort.children[index], leave)}));
    }
    abort.isWeak = false;
    abort.token = {};
    const Id both = compound(Do::Parallel, {add(std::move(abort)), body});
    return add({.what = Do::Scope,
                .children = {closeTrap(trap, {both, compound(Do::Parallel, std::move(handlers))})},
                .signals = std::move(endings)});
}

Id Kernel::discard(Id value) {
    const Id variable = addVariable("an argument of a task", program_.expressions[value].type);
    return add({.what = Do::Scope, .children = {assign(variable, value)}, .variables = {variable}});
}

}  // namespace retick::esterel
