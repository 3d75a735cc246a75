#include "components/reaction/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "components/reaction/assembler.h"
#include "components/reaction/sorted_code.h"

namespace retick::reaction {
namespace {

class Planner {
public:
    explicit Planner(Plan& plan) : plan_(plan), program_(plan.program), assembler_(plan) {}

    void run(const Plan* original) {
        // Growing would copy them, and memory that stays untouched is free.
        plan_.actions.reserve(program_.statements.size() + program_.signals.size());
        plan_.code.reserve(4 * plan_.actions.capacity());
        plan_.childLists.reserve(program_.statements.size());
        findUses(original);
        allocateSignals();
        allocateVariables();
        plan_.nodes.resize(program_.statements.size());
        trapDepths_.resize(program_.statements.size());
        visit(program_.root, 0, 0);
        listSlots();
        const auto hasText = [](const auto& parts) {
            return std::any_of(parts.begin(), parts.end(),
                               [](const auto& part) { return isText(part.type); });
        };
        if (hasText(program_.signals) || hasText(program_.variables) ||
            hasText(program_.expressions)) {
            plan_.texts.resize(plan_.words.size());
        }
    }

private:
    void findUses(const Plan* original) {
        std::vector<SignalPlan>& signals = plan_.signals;
        signals.resize(program_.signals.size());
        for (std::size_t id = 0; original != nullptr && id < original->signals.size(); ++id) {
            signals[id].keepsValue = original->signals[id].keepsValue;
            signals[id].keepsPrevious = original->signals[id].keepsPrevious;
            signals[id].keepsPresence = original->signals[id].keepsPresence;
        }
        for (const Expression& read : program_.expressions) {
            if (read.op == Op::Value || read.op == Op::PreviousValue) {
                signals[read.target].keepsValue = true;
                signals[read.target].keepsPrevious |= read.op == Op::PreviousValue;
            } else if (read.op == Op::WasPresent) {
                signals[read.target].keepsPresence = true;
            }
        }
        for (const Statement& statement : program_.statements) {
            if (statement.what == Do::Emit) {
                const Signal& signal = program_.signals[statement.target];
                signals[statement.target].isEmitted = true;
                signals[statement.target].keepsValue |= statement.expression == kNone &&
                                                        signal.isOutput &&
                                                        signal.type != DataType::Pure;
            }
        }
    }

    void allocateSignals() {
        for (Id id = 0; id < program_.signals.size(); ++id) {
            const Signal& signal = program_.signals[id];
            SignalPlan& planned = plan_.signals[id];
            if (signal.isInput) {
                planned.input = plan_.inputs.size();
                plan_.inputs.push_back(id);
            }
            if (signal.isOutput) {
                planned.output = plan_.outputs.size();
                plan_.outputs.push_back(id);
            }
            if (signal.type == DataType::Pure) {
                continue;
            }
            planned.value = assembler_.allocate(signal.neutral);
            if (planned.keepsPrevious) {
                planned.previous = assembler_.allocate(signal.neutral);
                assembler_.begin();
                assembler_.move(signal.type, planned.previous, planned.value);
                planned.latch = assembler_.end();
            }
            if (signal.fromText != kNone) {
                assembler_.begin();
                assembler_.call(signal.fromText, {{planned.value, DataType::String}},
                                {planned.value, signal.type}, signal.span);
                planned.parse = assembler_.end();
            }
            if (signal.isOutput && !signal.hidesValue) {
                planned.report = planReport(signal, planned);
            }
        }
    }

    Id planReport(const Signal& signal, const SignalPlan& planned) {
        assembler_.begin();
        Register value = planned.value;
        if (signal.toText != kNone) {
            value = assembler_.call(signal.toText, {{value, signal.type}},
                                    {kNone, DataType::String}, signal.span);
        }
        assembler_.add(isText(signal.type) ? Opcode::ReportText : Opcode::Report, planned.output,
                       value);
        return assembler_.end();
    }

    void allocateVariables() {
        for (const Variable& variable : program_.variables) {
            plan_.variables.push_back(
                assembler_.allocate(variable.initial, elementCount(variable)));
        }
        plan_.variableScopes.resize(program_.variables.size(), kNone);
    }

    void listSlots() {
        for (Id id = 0; id < program_.signals.size(); ++id) {
            const SignalPlan& signal = plan_.signals[id];
            if (signal.keepsValue) {
                plan_.slots.push_back({signal.value, 1, isText(program_.signals[id].type),
                                       signal.scope, signal.previous});
            }
            if (signal.hasMemory() && signal.scope == kNone) {
                plan_.remembered.push_back(id);
            }
        }
        for (Id id = 0; id < program_.variables.size(); ++id) {
            const Variable& variable = program_.variables[id];
            if (!variable.isInput) {
                plan_.slots.push_back({plan_.variables[id], elementCount(variable),
                                       isText(variable.type), plan_.variableScopes[id]});
            }
        }
    }

    void visit(Id id, std::size_t depth, std::uint32_t traps) {
        const Statement& statement = program_.statements[id];
        if (depth > kMaxNesting) {
            throw Error(
                program_.at(statement.span,
                            fmt::format("statements are nested more than {} deep", kMaxNesting)));
        }
        Node& node = plan_.nodes[id];
        node.what = statement.what;
        node.isWeak = statement.isWeak;
        node.target = statement.target;
        node.firstChild = plan_.childLists.size();
        node.childCount = statement.children.size();
        plan_.childLists.insert(plan_.childLists.end(), statement.children.begin(),
                                statement.children.end());
        trapDepths_[id] = traps;
        node.firstTrigger = plan_.triggers.size();
        planWork(id, statement, node);
        node.triggerCount = plan_.triggers.size() - node.firstTrigger;
        for (std::uint32_t position = 0; position < node.childCount; ++position) {
            const Id child = statement.children[position];
            plan_.nodes[child].parent = id;
            plan_.nodes[child].position = position;
            visit(child, depth + 1, traps + (statement.what == Do::Trap && position == 0 ? 1 : 0));
        }
    }

    void planWork(Id id, const Statement& statement, Node& node) {
        switch (statement.what) {
            case Do::Emit:
                node.action = statement.expression == kNone ? kNone : planEmit(statement);
                break;
            case Do::Assign:
                node.action = planAssign(statement);
                break;
            case Do::Initialize:
                node.action = planInitialize(statement);
                break;
            case Do::Call:
                node.action = planCall(statement);
                break;
            case Do::Clear:
                node.action = planClear(statement);
                break;
            case Do::Scope:
                planScope(id, statement, node);
                break;
            case Do::Exit:
                node.target = 1 + trapDepths_[id] - trapDepths_[statement.target];
                if (node.target > 1 + kMaxTrapsLeft) {
                    throw Error(program_.at(
                        statement.span,
                        fmt::format("this exit leaves more than {} traps", kMaxTrapsLeft)));
                }
                break;
            case Do::If:
                // Esterel never foresees the result of a test on data, not even of a constant.
                plan_.triggers.push_back({program_.discipline == Discipline::Constructive
                                              ? dataCondition(statement.expression)
                                              : condition(statement.expression, 0)});
                break;
            case Do::Present:
            case Do::Await:
                plan_.triggers.push_back({condition(statement.expression, 0)});
                break;
            case Do::Abort:
            case Do::Suspend:
                for (const Delay& delay : statement.delays) {
                    plan_.triggers.push_back(planDelay(delay, statement.children[0]));
                    node.hasMemory |= delay.count != kNone;
                }
                break;
            default:
                break;
        }
    }

    Id planEmit(const Statement& statement) {
        const Signal& signal = program_.signals[statement.target];
        const Register value = plan_.signals[statement.target].value;
        const bool combines = signal.combine != Op::Constant;
        const bool startsNeutral = combines && signal.neutral.present() &&
                                   !(signal.combine == Op::Add && !signal.neutral.truthy());
        assembler_.begin();
        if (startsNeutral) {
            assembler_.combine(signal, value, assembler_.constant(signal.neutral),
                               assembler_.evaluate(statement.expression), statement.span);
        } else {
            assembler_.evaluate(statement.expression, value);
        }
        const Id first = assembler_.end();
        if (combines) {
            assembler_.begin();
            assembler_.combine(signal, value, value, assembler_.evaluate(statement.expression),
                               statement.span);
            assembler_.end();
        }
        return first;
    }

    Id planAssign(const Statement& statement) {
        const Register variable = plan_.variables[statement.target];
        assembler_.begin();
        if (statement.arguments.empty()) {
            assembler_.evaluate(statement.expression, variable);
        } else {
            const Register number =
                assembler_.element(program_.variables[statement.target], statement.arguments);
            assembler_.add(Opcode::Store, variable, assembler_.evaluate(statement.expression),
                           number);
        }
        return assembler_.end();
    }

    Id planInitialize(const Statement& statement) {
        const SignalPlan& signal = plan_.signals[statement.target];
        const Id first = plan_.actions.size();
        for (const Register into : {signal.value, kNone}) {
            assembler_.begin();
            const Register value = assembler_.evaluate(statement.expression, into);
            if (signal.keepsPrevious) {
                assembler_.move(program_.signals[statement.target].type, signal.previous, value);
            }
            assembler_.end();
        }
        return first;
    }

    Id planCall(const Statement& statement) {
        CallSite site{.routine = statement.target, .span = statement.span};
        assembler_.begin();
        for (const Id variable : statement.variables) {
            site.arguments.push_back(
                {plan_.variables[variable], program_.variables[variable].type});
        }
        site.results = site.arguments;
        for (const Id argument : statement.arguments) {
            site.arguments.push_back(
                {assembler_.evaluate(argument), program_.expressions[argument].type});
        }
        assembler_.call(std::move(site));
        return assembler_.end();
    }

    Id planClear(const Statement& statement) {
        const Signal& signal = program_.signals[statement.target];
        assembler_.begin();
        if (signal.type != DataType::Pure) {
            assembler_.move(signal.type, plan_.signals[statement.target].value,
                            assembler_.constant(signal.neutral));
        }
        return assembler_.end();
    }

    void planScope(Id id, const Statement& statement, Node& node) {
        assembler_.begin();
        for (const Id signal : statement.signals) {
            SignalPlan& planned = plan_.signals[signal];
            const DataType type = program_.signals[signal].type;
            planned.scope = id;
            node.hasMemory |= planned.hasMemory();
            if (planned.keepsValue) {
                assembler_.move(type, planned.value, assembler_.unwritten());
            }
            if (planned.keepsPrevious) {
                assembler_.move(type, planned.previous, assembler_.unwritten());
            }
        }
        for (const Id variable : statement.variables) {
            plan_.variableScopes[variable] = id;
            assembler_.move(program_.variables[variable].type, plan_.variables[variable],
                            assembler_.unwritten());
        }
        node.action = assembler_.end();
    }

    Trigger planDelay(const Delay& delay, Id body) {
        Trigger trigger{condition(delay.test, 0), kNone, kNone, delay.isImmediate};
        if (delay.count == kNone) {
            return trigger;
        }
        const Register left = assembler_.allocate(Value::integer(0));
        plan_.slots.push_back({.first = left, .owner = body});
        assembler_.begin();
        assembler_.add(Opcode::Maximum, left, assembler_.evaluate(delay.count), kOne);
        trigger.load = assembler_.end();
        assembler_.begin();
        const Register hasEnded = assembler_.temporary();
        assembler_.add(Opcode::Subtract, left, left, kOne);
        assembler_.add(Opcode::LessEqual, hasEnded, left, kZero);
        trigger.countDown = assembler_.end(hasEnded);
        return trigger;
    }

    Id condition(Id id, std::size_t depth) {
        using Form = Condition::Form;
        const Expression& test = program_.expressions[id];
        if (depth > kMaxNesting) {
            throw Error(program_.at(
                test.span, fmt::format("a test is nested more than {} deep", kMaxNesting)));
        }
        const auto operand = [&](std::size_t index) {
            return condition(test.operands[index], depth + 1);
        };
        switch (test.op) {
            case Op::Constant:
                return add({test.constant.truthy() ? Form::True : Form::False});
            case Op::Present:
                return add({Form::Present, test.target});
            case Op::WasPresent:
                return add({Form::WasPresent, test.target});
            case Op::Not:
                return add({Form::Not, operand(0)});
            case Op::And:
                return add({Form::And, operand(0), operand(1)});
            case Op::Or:
                return add({Form::Or, operand(0), operand(1)});
            default:
                return dataCondition(id);
        }
    }

    Id dataCondition(Id expression) {
        // An integer needs no conversion to be tested.
        if (const Expression& test = program_.expressions[expression];
            test.op == Op::Convert &&
            program_.expressions[test.operands[0]].type == DataType::Integer) {
            expression = test.operands[0];
        }
        assembler_.begin();
        return add({Condition::Form::Data, assembler_.end(assembler_.evaluate(expression))});
    }

    Id add(Condition condition) {
        plan_.conditions.push_back(condition);
        return plan_.conditions.size() - 1;
    }

    Plan& plan_;
    const Program& program_;
    Assembler assembler_;
    /// In how many traps' bodies each statement stands.
    std::vector<std::uint32_t> trapDepths_;
};

}  // namespace

Plan::Plan(Program source, const Plan* original) : program(std::move(source)) {
    Planner(*this).run(original);
    if (program.discipline == Discipline::Constructive) {
        sorted = SortedCode::of(*this);
    }
}

std::vector<bool> Plan::around(const std::vector<Id>& statements) const {
    std::vector<bool> marks(nodes.size());
    for (Id id : statements) {
        for (; id != kNone && !marks[id]; id = nodes[id].parent) {
            marks[id] = true;
        }
    }
    return marks;
}

Kind kindOf(DataType type) {
    switch (type) {
        case DataType::Pure:
            return Kind::Pure;
        case DataType::Boolean:
            return Kind::Bool;
        case DataType::Integer:
            return Kind::Int;
        case DataType::Float:
            return Kind::Float;
        case DataType::Double:
            return Kind::Real;
        default:
            return Kind::String;
    }
}

std::uint32_t elementCount(const Variable& variable) {
    return std::accumulate(variable.shape.begin(), variable.shape.end(), std::uint32_t{1},
                           std::multiplies<>());
}

}  // namespace retick::reaction
