// Lowers statements. Each submodule is written out, and each derived statement is expanded.
#include "components/esterel/lowering.h"

#include <algorithm>
#include <functional>

#include "components/esterel/instance.h"
#include "components/esterel/kernel.h"

namespace retick::esterel {
namespace {

using reaction::DataType;
using reaction::Do;

class Lowerer {
public:
    Lowerer(Assembly& assembly, Instance& instance, const Module& module)
        : assembly_(assembly),
          instance_(instance),
          kernel_(assembly.program),
          traps_(module.signalCount, kNone) {}

    Id lowerMain(const Module& main) {
        std::vector<Id> signals;
        std::vector<Id> steps = declare(main.interface, signals);
        signals.push_back(kNone);
        const Id body = lower(main.body);
        steps.push_back(withCompanions(body, signals));
        return kernel_.sequence(std::move(steps));
    }

private:
    Id lower(const Statement& statement) {
        return std::visit([&](const auto& node) { return lower(node, statement); }, statement.node);
    }

    Id lower(const Body& body) { return body ? lower(*body) : kernel_.simple(Do::Nothing); }

    std::vector<Id> lower(const std::vector<Statement>& statements) {
        std::vector<Id> lowered;
        lowered.reserve(statements.size());
        for (const Statement& statement : statements) {
            lowered.push_back(lower(statement));
        }
        return lowered;
    }

    Id lower(const std::optional<Expression>& value) {
        return value ? instance_.lowerValue(*value) : kNone;
    }

    reaction::Delay lower(const Delay& delay) {
        return {instance_.lowerTest(delay.signals), lower(delay.count), delay.isImmediate,
                instance_.span(delay.span)};
    }

    reaction::Span spanOf(const Statement& statement) const {
        return instance_.span(statement.span);
    }

    /// Marks a lowered statement as the one that stands for `statement`.
    Id standsFor(Id lowered, const Statement& statement) {
        assembly_.program.statements[lowered].span = spanOf(statement);
        return lowered;
    }

    /// Adds the signals to `signals`, and gives the steps that set their initial values.
    std::vector<Id> declare(const std::vector<SignalDeclaration>& declarations,
                            std::vector<Id>& signals) {
        std::vector<Id> steps;
        for (const SignalDeclaration& declaration : declarations) {
            signals.push_back(instance_.declare(declaration));
            if (declaration.initial) {
                steps.push_back(kernel_.add({.what = Do::Initialize,
                                             .target = signals.back(),
                                             .expression = lower(declaration.initial),
                                             .span = instance_.span(declaration.name.span.through(
                                                 declaration.initial->span))}));
            }
        }
        return steps;
    }

    /// Sustains the companions that `body` has given to any of `signals`, and adds them there.
    Id withCompanions(Id body, std::vector<Id>& signals) {
        std::vector<Id> emissions;
        for (std::size_t index = signals.size(); index-- > 0;) {
            const auto companion = assembly_.companions.find(signals[index]);
            if (companion != assembly_.companions.end()) {
                signals.push_back(companion->second);
                emissions.push_back(kernel_.emit(companion->second));
            }
        }
        if (emissions.empty()) {
            return body;
        }
        return kernel_.beside(body, kernel_.eachTick(kernel_.sequence(std::move(emissions))));
    }

    Id lower(const Nothing& /*nothing*/, const Statement& statement) {
        return kernel_.simple(Do::Nothing, spanOf(statement));
    }

    Id lower(const Pause& /*pause*/, const Statement& statement) {
        return kernel_.simple(Do::Pause, spanOf(statement));
    }

    Id lower(const Halt& /*halt*/, const Statement& statement) {
        return kernel_.simple(Do::Halt, spanOf(statement));
    }

    Id lower(const Emit& emit, const Statement& statement) {
        const Id signal = instance_.signal(emit.signal);
        const Id step = signal == kNone
                            ? kernel_.simple(Do::Nothing, spanOf(statement))
                            : kernel_.emit(signal, lower(emit.value), spanOf(statement));
        return emit.isSustained ? kernel_.eachTick(step, instance_.span(statement.head)) : step;
    }

    Id lower(const Exit& exit, const Statement& statement) {
        const Id leave = kernel_.exit(traps_[exit.trap.index], spanOf(statement));
        const Id signal = instance_.signal(exit.trap);
        return signal == kNone ? leave
                               : kernel_.sequence({kernel_.emit(signal, lower(exit.value)), leave});
    }

    Id lower(const Assign& assign, const Statement& statement) {
        return kernel_.assign(instance_.variable(assign.variable),
                              instance_.lowerValue(assign.value), spanOf(statement));
    }

    Id lower(const Call& call, const Statement& statement) {
        reaction::Statement lowered{
            .what = Do::Call,
            .target = instance_.routine(HostRoutine::Form::Procedure, call.routine),
            .span = spanOf(statement)};
        for (const Name& variable : call.references) {
            lowered.variables.push_back(instance_.variable(variable));
        }
        for (const Expression& argument : call.arguments) {
            lowered.arguments.push_back(instance_.lowerValue(argument));
        }
        return kernel_.add(std::move(lowered));
    }

    Id lower(const Sequence& sequence, const Statement& /*statement*/) {
        return kernel_.sequence(lower(sequence.steps));
    }

    Id lower(const Parallel& parallel, const Statement& statement) {
        return standsFor(kernel_.compound(Do::Parallel, lower(parallel.branches)), statement);
    }

    Id lower(const Choice& choice, const Statement& statement) {
        std::vector<Id> tests;
        for (const Branch& branch : choice.branches) {
            const Id test = choice.testsSignals ? instance_.lowerTest(branch.test)
                                                : instance_.lowerValue(branch.test);
            tests.push_back(kernel_.test(choice.testsSignals ? Do::Present : Do::If, test,
                                         {lower(branch.body)}, instance_.span(branch.test.span)));
        }
        if (choice.otherwise) {
            tests.push_back(lower(*choice.otherwise));
        }
        for (std::size_t index = 1; index < tests.size(); ++index) {
            assembly_.program.statements[tests[index - 1]].children.push_back(tests[index]);
        }
        return standsFor(tests.front(), statement);
    }

    Id lower(const Loop& loop, const Statement& statement) {
        return standsFor(kernel_.compound(Do::Loop, {lower(loop.body)}), statement);
    }

    Id lower(const Repeat& repeat, const Statement& statement) {
        const Id count = instance_.lowerValue(repeat.count);
        return standsFor(kernel_.repeat(count, lower(repeat.body), repeat.isPositive), statement);
    }

    Id lower(const Every& every, const Statement& statement) {
        const reaction::Delay first = lower(every.delay);
        const reaction::Delay again{first.test, first.count};
        const Id round =
            kernel_.abort(kernel_.thenHalt(lower(every.body)), again, spanOf(statement));
        const Id loop = kernel_.compound(Do::Loop, {round});
        if (!every.waitsFirst) {
            return loop;
        }
        const Id wait = kernel_.simple(Do::Halt, instance_.span(statement.head));
        return kernel_.sequence({kernel_.abort(wait, first, spanOf(statement)), loop});
    }

    reaction::Statement lowerCases(Id body, const std::vector<Case>& cases,
                                   const Statement& statement) {
        reaction::Statement abort{.what = Do::Abort, .children = {body}, .span = spanOf(statement)};
        for (const Case& each : cases) {
            abort.delays.push_back(lower(each.delay));
            abort.children.push_back(lower(each.handler));
        }
        return abort;
    }

    Id lower(const Abort& abort, const Statement& statement) {
        Id body = abort.body ? lower(*abort.body)
                             : kernel_.simple(Do::Halt, instance_.span(statement.head));
        if (abort.form == Abort::Form::Upto) {
            body = kernel_.thenHalt(body);
        }
        reaction::Statement lowered = lowerCases(body, abort.cases, statement);
        lowered.isWeak = abort.form == Abort::Form::Weak;
        lowered.token = instance_.span(abort.keywords);
        return kernel_.addAbort(std::move(lowered));
    }

    /// The task runs outside the model, so all that is left is to wait for its return signal.
    Id lower(const Exec& exec, const Statement& statement) {
        reaction::Statement wait = lowerCases(
            kernel_.simple(Do::Halt, instance_.span(statement.head)), exec.cases, statement);
        std::vector<Id> steps;
        for (std::size_t index = 0; index < exec.tasks.size(); ++index) {
            const Call& task = exec.tasks[index];
            for (const Expression& argument : task.arguments) {
                steps.push_back(kernel_.discard(instance_.lowerValue(argument)));
            }
            wait.delays[index].span = {};
            assembly_.program.expressions[wait.delays[index].test].span = {};
            if (!task.references.empty()) {
                const Id result = kernel_.add(
                    {.what = Do::Call,
                     .target = instance_.routine(HostRoutine::Form::TaskResult, task.routine),
                     .span = instance_.span(task.routine.span)});
                wait.children[index + 1] = kernel_.sequence({result, wait.children[index + 1]});
            }
        }
        steps.push_back(kernel_.add(std::move(wait)));
        return kernel_.sequence(std::move(steps));
    }

    Id lower(const Suspend& suspend, const Statement& statement) {
        const Id body = lower(suspend.body);
        reaction::Delay delay = lower(suspend.delay);
        if (delay.count != kNone) {
            delay.span = {};
            return standsFor(kernel_.suspendAfterCount(body, delay), statement);
        }
        return kernel_.add({.what = Do::Suspend,
                            .children = {body},
                            .delays = {delay},
                            .span = spanOf(statement)});
    }

    Id lower(const Trap& trap, const Statement& statement) {
        const auto mustChoose = [&](const Branch& handler) {
            return trap.traps.size() > 1 || handler.test.form != Expression::Form::Presence;
        };
        const auto isValued = [](const SignalDeclaration& each) { return each.type.has_value(); };
        const bool needsSignals =
            std::any_of(trap.handlers.begin(), trap.handlers.end(), mustChoose) ||
            std::any_of(trap.traps.begin(), trap.traps.end(), isValued);
        std::vector<Id> signals;
        std::vector<Id> steps = needsSignals ? declare(trap.traps, signals) : std::vector<Id>();
        const Id lowered = standsFor(kernel_.openTrap(), statement);
        for (const SignalDeclaration& each : trap.traps) {
            traps_[each.name.index] = lowered;
        }
        std::vector<Id> children = {lower(trap.body)};
        std::vector<Id> handlers;
        for (const Branch& handler : trap.handlers) {
            const Id body = lower(handler.body);
            handlers.push_back(
                mustChoose(handler)
                    ? kernel_.test(Do::Present, instance_.lowerTest(handler.test, false), {body})
                    : body);
        }
        if (!handlers.empty()) {
            children.push_back(handlers.size() == 1 ? handlers.front()
                                                    : kernel_.compound(Do::Parallel, handlers));
        }
        steps.push_back(kernel_.closeTrap(lowered, std::move(children)));
        return needsSignals ? kernel_.add({.what = Do::Scope,
                                           .children = {kernel_.sequence(std::move(steps))},
                                           .signals = std::move(signals)})
                            : lowered;
    }

    Id lower(const LocalSignals& local, const Statement& statement) {
        std::vector<Id> signals;
        std::vector<Id> steps = declare(local.signals, signals);
        steps.push_back(withCompanions(lower(local.body), signals));
        return kernel_.add({.what = Do::Scope,
                            .children = {kernel_.sequence(std::move(steps))},
                            .signals = std::move(signals),
                            .span = spanOf(statement)});
    }

    Id lower(const LocalVariables& local, const Statement& statement) {
        std::vector<Id> variables;
        std::vector<Id> steps;
        for (const VariableDeclaration& variable : local.variables) {
            variables.push_back(instance_.declare(variable));
            if (variable.initial) {
                const Span span = variable.name.span.through(variable.initial->span);
                steps.push_back(kernel_.assign(variables.back(), lower(variable.initial),
                                               instance_.span(span)));
            }
        }
        steps.push_back(lower(local.body));
        return kernel_.add({.what = Do::Scope,
                            .children = {kernel_.sequence(std::move(steps))},
                            .variables = std::move(variables),
                            .span = spanOf(statement)});
    }

    Id lower(const Run& run, const Statement& statement) {
        Instance submodule(instance_, run);
        const Id body = Lowerer(assembly_, submodule, *run.target).lower(run.target->body);
        return standsFor(kernel_.compound(Do::Sequence, {body}), statement);
    }

    Assembly& assembly_;
    Instance& instance_;
    Kernel kernel_;
    /// The Trap statement of each trap.
    std::vector<Id> traps_;
};

void declarePorts(Assembly& assembly, const Instance& instance, bool callsC) {
    for (const SignalDeclaration& declaration : assembly.main->interface) {
        reaction::Signal& signal = assembly.program.signals[instance.signal(declaration.name)];
        signal.isInput = declaration.role != SignalRole::Output;
        signal.isOutput =
            declaration.role == SignalRole::Output || declaration.role == SignalRole::InputOutput;
        if (signal.type != DataType::Opaque || !callsC) {
            continue;
        }
        const HostType type = instance.hostType(declaration.type->index);
        const HostType text = instance.hostType(kString);
        if (signal.isInput) {
            signal.fromText = assembly.routine(
                {HostRoutine::Form::FromText, "_text_to_" + type.name, {}, {text}, type},
                signal.span);
        }
        if (signal.isOutput) {
            signal.toText = assembly.routine(
                {HostRoutine::Form::ToText, "_" + type.name + "_to_text", {}, {type}, text},
                signal.span);
        }
    }
}

void declareRelations(Assembly& assembly, const Instance& instance) {
    for (const RelationDeclaration& declaration : assembly.main->relations) {
        Relation relation{
            declaration.isImplication ? Relation::Form::Implies : Relation::Form::Exclusive, {}};
        for (const Name& signal : declaration.signals) {
            relation.names.emplace_back(signal.text);
        }
        assembly.program.relations.push_back(std::move(relation));
        assembly.program.relationSpans.push_back(instance.span(declaration.span));
    }
}

template <typename Typed>
void keepAsText(std::vector<Typed>& parts) {
    for (Typed& part : parts) {
        if (part.type == DataType::Opaque) {
            part.type = DataType::String;
        }
    }
}

}  // namespace

bool Lowered::callsC() const {
    return std::any_of(routines.begin(), routines.end(), std::mem_fn(&HostRoutine::needsC));
}

Lowered lower(const Module& main, std::vector<std::shared_ptr<const SourceText>> sources) {
    Assembly assembly;
    assembly.main = &main;
    reaction::Program& program = assembly.program;
    program.name = main.name.text;
    program.sources = std::move(sources);
    // A derived statement becomes several, and growing would move them all.
    program.statements.reserve(4 * main.size);
    program.expressions.reserve(main.size);
    program.signals.reserve(main.signalCount);
    Instance instance(assembly);
    program.root = Lowerer(assembly, instance, main).lowerMain(main);
    const bool callsC = assembly.callsC();
    declarePorts(assembly, instance, callsC);
    declareRelations(assembly, instance);
    if (!callsC) {
        keepAsText(program.signals);
        keepAsText(program.variables);
        keepAsText(program.expressions);
    }
    return {std::move(program), std::move(assembly.routines)};
}

}  // namespace retick::esterel
