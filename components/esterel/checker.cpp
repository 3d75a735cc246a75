// Checks the declarations and statements of one module.
#include "components/esterel/checker.h"

#include <fmt/core.h>

#include <algorithm>

#include "components/esterel/linking.h"

namespace retick::esterel {
namespace {

bool isConstant(const Expression& expression) {
    using Form = Expression::Form;
    if (expression.form == Form::Operation && expression.op == Operator::Negate) {
        return isConstant(expression.operands.front());
    }
    return expression.form == Form::Literal || expression.form == Form::Datum;
}

class Checker {
public:
    Checker(Module& module, const FindModule& findModule)
        : module_(module),
          findModule_(findModule),
          symbols_(module),
          sharing_(*module.source),
          typing_(symbols_, sharing_) {}

    void checkModule() {
        for (std::uint32_t index = kPredefinedTypes; index < module_.data.size(); ++index) {
            declare(module_.data[index]);
            symbols_.declareDatum(index);
        }
        for (SignalDeclaration& signal : module_.interface) {
            declareInterface(signal);
        }
        for (RelationDeclaration& relation : module_.relations) {
            check(relation);
        }
        check(module_.body);
    }

private:
    void declare(Datum& datum) {
        for (std::vector<Name>* types : {&datum.references, &datum.parameters}) {
            for (Name& type : *types) {
                symbols_.resolveDatum(DataKind::Type, type);
            }
        }
        if (datum.type) {
            symbols_.resolveDatum(DataKind::Type, *datum.type);
        }
        if (datum.value) {
            typing_.expect(*datum.value, datum.type->index, "the value of", datum.name.text);
        }
    }

    void declareInterface(SignalDeclaration& signal) {
        typing_.checkDeclaration(signal);
        if (signal.initial && !isConstant(*signal.initial)) {
            symbols_.fail(
                signal.initial->span,
                "the initial value of an interface signal must be a literal or a constant");
        }
        symbols_.signals.declare(symbols_.source(), signal, 0);
    }

    void check(RelationDeclaration& relation) {
        for (Name& name : relation.signals) {
            const SignalDeclaration& signal = symbols_.resolveSignal(name);
            if (signal.role != SignalRole::Input && signal.role != SignalRole::InputOutput &&
                signal.role != SignalRole::Return) {
                symbols_.fail(name.span,
                              fmt::format("'{}' is no input signal, so it cannot be in a relation",
                                          name.text),
                              signal.name);
            }
        }
    }

    void check(Statement& statement) {
        ++module_.size;
        module_.depth = std::max(module_.depth, ++depth_);
        std::visit([this](auto& node) { checkNode(node); }, statement.node);
        --depth_;
        if (module_.size > kMaxProgramSize) {
            symbols_.fail(
                statement.head,
                fmt::format("with its submodules written out, '{}' has more than {} parts",
                            module_.name.text, kMaxProgramSize));
        }
    }

    void check(Body& body) {
        if (body) {
            check(*body);
        }
    }

    void check(Delay& delay) {
        if (delay.count) {
            typing_.expect(*delay.count, kInteger, "the count of a delay");
        }
        typing_.checkSignals(delay.signals);
    }

    void check(std::vector<Case>& cases) {
        for (Case& each : cases) {
            check(each.delay);
            check(each.handler);
        }
    }

    void checkValue(const SignalDeclaration& signal, const Name& use,
                    std::optional<Expression>& value, std::string_view keyword) {
        if (value && !signal.type) {
            symbols_.fail(value->span, fmt::format("'{}' is pure, so it takes no value", use.text),
                          signal.name);
        }
        if (!value && signal.type) {
            symbols_.fail(use.span,
                          fmt::format("'{}' needs a value of type {}", use.text, signal.type->text),
                          signal.name, fmt::format("write '{} {}(VALUE)'", keyword, use.text));
        }
        if (value) {
            typing_.expect(*value, signal.type->index, "the value of", use.text);
        }
    }

    void checkInvocation(Call& call, DataKind kind) {
        const Datum& routine = symbols_.resolveDatum(kind, call.routine);
        typing_.checkReferences(call.routine, routine, call.references);
        typing_.checkArguments(call.routine, routine, call.arguments);
    }

    /// Gives the scope, to be closed behind the body.
    template <typename Declaration>
    std::size_t open(Scopes<Declaration>& scopes, const std::vector<Declaration>& declarations) {
        const std::size_t scope = scopes.open();
        for (const Declaration& declaration : declarations) {
            scopes.declare(symbols_.source(), declaration, scope);
        }
        return scope;
    }

    void checkScope(Scopes<SignalDeclaration>& scopes, std::vector<SignalDeclaration>& declarations,
                    Body& body) {
        for (SignalDeclaration& declaration : declarations) {
            typing_.checkDeclaration(declaration);
        }
        const std::size_t scope = open(scopes, declarations);
        check(body);
        scopes.close(scope);
    }

    void checkNode(Nothing& /*nothing*/) {}
    void checkNode(Pause& /*pause*/) {}
    void checkNode(Halt& /*halt*/) {}
    void checkNode(Call& call) { checkInvocation(call, DataKind::Procedure); }
    void checkNode(Loop& loop) { check(loop.body); }
    void checkNode(LocalSignals& local) { checkScope(symbols_.signals, local.signals, local.body); }

    void checkNode(Emit& emit) {
        const SignalDeclaration& signal = symbols_.resolveSignal(emit.signal);
        if (signal.role == SignalRole::Sensor || signal.role == SignalRole::Return) {
            symbols_.fail(
                emit.signal.span,
                fmt::format("'{}' is a {}, so it cannot be emitted", emit.signal.text,
                            signal.role == SignalRole::Sensor ? "sensor" : "return signal"),
                signal.name);
        }
        checkValue(signal, emit.signal, emit.value, emit.isSustained ? "sustain" : "emit");
    }

    void checkNode(Exit& exit) {
        const SignalDeclaration& trap =
            symbols_.resolveTrap(symbols_.openTraps, exit.trap,
                                 "'exit T' stands in the body of a 'trap T' in its module");
        checkValue(trap, exit.trap, exit.value, "exit");
    }

    void checkNode(Assign& assign) {
        const TypeId type = symbols_.resolveVariable(assign.variable).type.index;
        typing_.expect(assign.value, type, "the value of", assign.variable.text);
        sharing_.write(assign.variable);
    }

    void checkNode(Sequence& sequence) {
        for (Statement& step : sequence.steps) {
            check(step);
        }
    }

    void checkNode(Parallel& parallel) {
        sharing_.openParallel();
        for (Statement& branch : parallel.branches) {
            sharing_.nextBranch();
            check(branch);
        }
        sharing_.closeParallel();
    }

    void checkNode(Choice& choice) {
        for (Branch& branch : choice.branches) {
            if (choice.testsSignals) {
                typing_.checkSignals(branch.test);
            } else {
                typing_.expect(branch.test, kBoolean, "the condition of", "if");
            }
            check(branch.body);
        }
        check(choice.otherwise);
    }

    void checkNode(Repeat& repeat) {
        typing_.expect(repeat.count, kInteger, "the count of", "repeat");
        check(repeat.body);
    }

    void checkNode(Every& every) {
        check(every.delay);
        check(every.body);
    }

    void checkNode(Abort& abort) {
        check(abort.body);
        check(abort.cases);
    }

    void checkNode(Suspend& suspend) {
        check(suspend.body);
        check(suspend.delay);
    }

    void checkNode(Trap& trap) {
        checkScope(symbols_.openTraps, trap.traps, trap.body);
        const std::size_t scope = open(symbols_.handledTraps, trap.traps);
        sharing_.openParallel();
        for (Branch& handler : trap.handlers) {
            typing_.checkTraps(handler.test, trap.traps);
            sharing_.nextBranch();
            check(handler.body);
        }
        sharing_.closeParallel();
        symbols_.handledTraps.close(scope);
    }

    void checkNode(LocalVariables& local) {
        for (VariableDeclaration& variable : local.variables) {
            ++module_.size;
            variable.name.index = module_.variableCount++;
            symbols_.resolveDatum(DataKind::Type, variable.type);
            if (variable.initial) {
                typing_.expect(*variable.initial, variable.type.index, "the initial value of",
                               variable.name.text);
            }
        }
        const std::size_t scope = open(symbols_.variables, local.variables);
        check(local.body);
        symbols_.variables.close(scope);
    }

    void checkNode(Exec& exec) {
        for (Call& task : exec.tasks) {
            checkInvocation(task, DataKind::Task);
        }
        for (Case& each : exec.cases) {
            Name& name = each.delay.signals.name;
            const SignalDeclaration& signal = symbols_.resolveSignal(name);
            if (signal.role != SignalRole::Return) {
                symbols_.fail(name.span, fmt::format("'{}' is no return signal", name.text),
                              signal.name, fmt::format("declare it with 'return {};'", name.text));
            }
        }
        check(exec.cases);
    }

    void checkNode(Run& run) {
        run.target = &findModule_(run.module);
        module_.size += run.target->size + run.target->data.size();
        module_.depth = std::max(module_.depth, depth_ + run.target->depth);
        // Each level of brackets in the source makes up to three in the tree.
        if (module_.depth > 3 * kMaxNesting) {
            symbols_.fail(
                run.module.span,
                fmt::format("with its submodules written out, this is nested more than {} "
                            "levels deep",
                            kMaxNesting));
        }
        link(run, symbols_, typing_);
    }

    Module& module_;
    const FindModule& findModule_;
    Symbols symbols_;
    Sharing sharing_;
    Typing typing_;
    std::uint32_t depth_ = 0;
};

}  // namespace

void checkModule(Module& module, const FindModule& findModule) {
    Checker(module, findModule).checkModule();
}

}  // namespace retick::esterel
