// The coverage points and the mutants of a reaction program.
//
// A module that is run twice, or a derived statement, puts several copies of one piece of text into
// the program. Changes that read the same in the text are one mutant, which rewrites every copy.
#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "components/reaction/model.h"
#include "components/reaction/spelling.h"

namespace retick::reaction {
namespace {

using PointKind = CoveragePoint::Kind;
using Points = std::vector<std::uint32_t>;

struct Rewrite {
    std::vector<std::pair<Id, Expression>> expressions{};
    /// The statement, and what is done to it.
    std::vector<std::pair<Id, std::function<void(Statement&)>>> statements{};
};

struct Draft {
    std::string change;
    Points points;
    Points triggers;
    Rewrite rewrite;
};

void append(Points& to, const Points& more) {
    to.insert(to.end(), more.begin(), more.end());
}

Points withoutRepeats(Points points) {
    std::sort(points.begin(), points.end());
    points.erase(std::unique(points.begin(), points.end()), points.end());
    return points;
}

std::optional<Op> neighbourOf(Op comparison) {
    constexpr std::pair<Op, Op> kPairs[] = {
        {Op::Equal, Op::NotEqual}, {Op::Less, Op::LessEqual}, {Op::Greater, Op::GreaterEqual}};
    for (const auto& [one, other] : kPairs) {
        if (comparison == one || comparison == other) {
            return comparison == one ? other : one;
        }
    }
    return std::nullopt;
}

std::vector<Value> neighboursOf(const Value& constant) {
    using Limits = std::numeric_limits<std::int32_t>;
    std::vector<Value> values;
    if (constant.kind() == Kind::Bool) {
        values.push_back(Value::boolean(!constant.truthy()));
    } else if (constant.kind() == Kind::Int) {
        const std::int64_t number = constant.asInteger();
        if (number < Limits::max()) {
            values.push_back(Value::integer(number + 1));
        }
        // A minus sign cannot stand wherever a digit can.
        if (number != 0 && number > -Limits::max()) {
            values.push_back(Value::integer(number - 1));
        }
    } else if (constant.kind() == Kind::Float) {
        values.push_back(Value::single(static_cast<float>(constant.asReal()) + 1));
    } else if (constant.kind() == Kind::Real) {
        values.push_back(Value::real(constant.asReal() + 1));
    } else if (constant.kind() == Kind::String) {
        values.push_back(Value::string(constant.truthy() ? "" : "x"));
    }
    std::erase(values, constant);
    return values;
}

PointKind kindOf(Do what) {
    if (what == Do::Pause || what == Do::Halt || what == Do::Await) {
        return PointKind::Pause;
    }
    return what == Do::Emit ? PointKind::Emission : PointKind::Statement;
}

/// Whether a test or a read may have to wait for the program's own emission.
bool waitsForItself(const Program& program) {
    std::vector<bool> isEmitted(program.signals.size());
    for (const Statement& statement : program.statements) {
        if (statement.what == Do::Emit) {
            isEmitted[statement.target] = true;
        }
    }
    const auto waits = [&](const Expression& expression) {
        return (expression.op == Op::Present || expression.op == Op::Value) &&
               isEmitted[expression.target];
    };
    return program.discipline == Discipline::Constructive &&
           std::any_of(program.expressions.begin(), program.expressions.end(), waits);
}

class InstrumentedProgram : public Instrumented {
public:
    explicit InstrumentedProgram(const ProgramModel& model)
        : model_(model), program_(model.program()), spelling_(program_) {
        // So a statement's id is also the number of the point that counts its starts.
        for (Id id = 0; id < program_.statements.size(); ++id) {
            addPoint({id}, kindOf(program_.statements[id].what), program_.statements[id].span);
        }
        for (Id id = 0; id < program_.statements.size(); ++id) {
            visit(id);
        }
        const bool canWait = waitsForItself(program_);
        for (auto& [text, draft] : std::exchange(drafts_, {})) {
            mutants_.push_back({sourceSpan(text.span), text.replacement, std::move(draft.change),
                                withoutRepeats(std::move(draft.points)),
                                withoutRepeats(std::move(draft.triggers)),
                                canWait && changesControl(draft.rewrite)});
            rewrites_.push_back(std::move(draft.rewrite));
        }
    }

    const std::vector<CoveragePoint>& points() const override { return points_; }
    const std::vector<Mutant>& mutants() const override { return mutants_; }
    std::unique_ptr<Probe> startProbe() const override { return model_.startProbe(watches_); }

    std::unique_ptr<Component> startMutant(std::size_t index) const override {
        Program changed = program_;
        for (const auto& [id, expression] : rewrites_[index].expressions) {
            changed.expressions[id] = expression;
        }
        for (const auto& [id, change] : rewrites_[index].statements) {
            change(changed.statements[id]);
        }
        return model_.with(std::move(changed))->start();
    }

    std::unique_ptr<Instrumented> impatient() const override {
        constexpr std::uint64_t kMostJumps = 5000;
        if (program_.discipline != Discipline::Prioritized) {
            return nullptr;
        }
        // A loop over an array is no sign of trouble.
        Program changed = program_;
        changed.mostJumps = kMostJumps;
        for (const Variable& variable : program_.variables) {
            changed.mostJumps += 8 * std::accumulate(variable.shape.begin(), variable.shape.end(),
                                                     std::uint64_t{1}, std::multiplies());
        }
        const std::shared_ptr<ProgramModel> model = model_.with(std::move(changed));
        auto instrumented = std::make_unique<InstrumentedProgram>(*model);
        instrumented->ownModel_ = model;
        return instrumented;
    }

private:
    /// Whether it changes which statements could run in a tick, as far as signals decide that.
    bool changesControl(const Rewrite& rewrite) const {
        const auto isPreemption = [this](const auto& part) {
            return program_.statements[part.first].what != Do::Emit;
        };
        const auto isOnSignals = [this](const auto& part) {
            return signalTests_.contains(part.first);
        };
        return std::any_of(rewrite.statements.begin(), rewrite.statements.end(), isPreemption) ||
               std::any_of(rewrite.expressions.begin(), rewrite.expressions.end(), isOnSignals);
    }

    SourceSpan sourceSpan(Span span) const {
        return span.empty() ? SourceSpan{}
                            : SourceSpan{program_.sources[span.file], span.offset, span.length};
    }

    std::uint32_t addPoint(Watch watch, PointKind kind, Span span) {
        watches_.push_back(watch);
        points_.push_back({kind, sourceSpan(span)});
        return points_.size() - 1;
    }

    Rewrite& add(TextChange text, std::string change, const Points& points,
                 const Points& triggers) {
        Draft& draft = drafts_.try_emplace(std::move(text), Draft{std::move(change), {}, {}, {}})
                           .first->second;
        append(draft.points, points);
        append(draft.triggers, triggers);
        return draft.rewrite;
    }

    /// On one line, and not too long for a message.
    std::string quote(Span span) const {
        constexpr std::size_t kLongest = 40;
        const std::string_view text = program_.text(span);
        const std::size_t end = std::min(text.find_first_of("\r\n"), kLongest);
        return fmt::format("'{}{}'", text.substr(0, end), end < text.size() ? " ..." : "");
    }

    void visit(Id id) {
        const Statement& statement = program_.statements[id];
        if (statement.what == Do::If || statement.what == Do::Present ||
            statement.what == Do::Await) {
            visitTest(id, 0, statement.expression);
        } else {
            visitValue(statement.expression, {id}, false);
        }
        for (const Id argument : statement.arguments) {
            visitValue(argument, {id}, false);
        }
        Points holds;
        for (std::uint32_t index = 0; index < statement.delays.size(); ++index) {
            const Delay& delay = statement.delays[index];
            holds.push_back(visitTest(id, index, delay.test));
            visitValue(delay.count, {id}, false);
            if (!delay.span.empty() && delay.count == kNone) {
                add(spelling_.otherImmediacy(delay),
                    delay.isImmediate ? "make it delayed" : "make it immediate", {id}, {id})
                    .statements.emplace_back(id, [index](Statement& changed) {
                        changed.delays[index].isImmediate = !changed.delays[index].isImmediate;
                    });
            }
        }
        if (statement.what == Do::Abort && !statement.token.empty()) {
            swapStrength(id, holds);
        } else if (statement.what == Do::Emit && !statement.span.empty()) {
            add(spelling_.noEmission(statement),
                fmt::format("drop the emission of {}", emitted(statement)), {id}, {id})
                .statements.emplace_back(id, [](Statement& changed) { changed = {}; });
        }
    }

    /// The name as written, which a renaming may make another than the signal's.
    std::string emitted(const Statement& emit) const {
        std::string_view text = program_.text(emit.span);
        text.remove_prefix(std::min(text.find_first_of(" \t\r\n("), text.size()));
        text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n("), text.size()));
        return std::string(text.substr(0, text.find_first_of(" \t\r\n()")));
    }

    void swapStrength(Id id, const Points& holds) {
        const Statement& abort = program_.statements[id];
        Points triggers = holds;
        if (abort.isWeak) {
            // A strong abort needs its test before the body runs, which may close a cycle in any
            // tick. And an exit of the body leaves a weak one before it has looked at its test.
            for (const std::uint32_t point : holds) {
                triggers.push_back(point + 1);
            }
            for (std::vector<Id> inner{abort.children[0]}; !inner.empty();) {
                const Id next = inner.back();
                inner.pop_back();
                append(inner, program_.statements[next].children);
                if (program_.statements[next].what == Do::Exit) {
                    triggers.push_back(next);
                }
            }
            triggers.push_back(id);
        }
        add(spelling_.otherStrength(abort),
            abort.isWeak ? "make the abort strong" : "make the abort weak", {id}, triggers)
            .statements.emplace_back(id,
                                     [](Statement& changed) { changed.isWeak = !changed.isWeak; });
    }

    /// Tells the point at which the test holds. The next one is that at which it fails.
    std::uint32_t visitTest(Id id, std::uint32_t delay, Id test) {
        const Do what = program_.statements[id].what;
        const Span span = spelling_.spanOf(test);
        const Expression& expression = program_.expressions[test];
        const bool isConstant = expression.op == Op::Constant;
        const Span shown = isConstant ? Span{} : span;
        const std::uint32_t holds =
            addPoint({id, Watch::Event::Holds, delay}, PointKind::TestHolds, shown);
        const std::uint32_t fails =
            addPoint({id, Watch::Event::Fails, delay}, PointKind::TestFails, shown);
        for (const bool value : {true, false}) {
            if (!span.empty() && !(isConstant && expression.constant.truthy() == value)) {
                add(spelling_.forcedTest(test, what != Do::If && what != Do::Await, value),
                    fmt::format("force the test {}", value), {holds, fails},
                    {value ? fails : holds})
                    .expressions.emplace_back(test, Expression{.constant = Value::boolean(value)});
            }
        }
        for (std::vector<Id> parts{test}; what != Do::If && !parts.empty();) {
            const Id part = parts.back();
            parts.pop_back();
            signalTests_.insert(part);
            append(parts, program_.expressions[part].operands);
        }
        if (!isConstant) {
            visitValue(test, {holds, fails}, true);
        }
        return holds;
    }

    /// `isCondition` tells that nothing but its truth is used.
    void visitValue(Id id, const Points& points, bool isCondition) {
        if (id == kNone) {
            return;
        }
        const Expression& expression = program_.expressions[id];
        const bool isLogic =
            expression.op == Op::And || expression.op == Op::Or || expression.op == Op::Not;
        for (const Id operand : expression.operands) {
            visitValue(operand, points, isLogic || (isCondition && expression.op == Op::Convert));
        }
        if (expression.token.empty()) {
            return;
        }
        if (expression.op == Op::Constant) {
            for (const Value& value : neighboursOf(expression.constant)) {
                Expression changed = expression;
                changed.constant = value;
                add(spelling_.constant(expression, value),
                    fmt::format("change the constant {} to {}", literal(expression.constant),
                                literal(value)),
                    points, points)
                    .expressions.emplace_back(id, std::move(changed));
            }
        } else if (const std::optional<Op> op = neighbourOf(expression.op)) {
            Expression changed = expression;
            changed.op = *op;
            const TextChange text = spelling_.comparison(expression, *op);
            add(text, fmt::format("change {} to '{}'", quote(expression.token), text.replacement),
                points, points)
                .expressions.emplace_back(id, std::move(changed));
        } else if (expression.op >= Op::And && expression.operands.size() == 2) {
            dropOperands(id, points, isCondition);
        }
    }

    void dropOperands(Id id, const Points& points, bool isCondition) {
        const Expression& binary = program_.expressions[id];
        if (binary.span.empty() || spelling_.spanOf(binary.operands[0]).empty() ||
            spelling_.spanOf(binary.operands[1]).empty()) {
            return;
        }
        for (const std::size_t kept : {0, 1}) {
            const Expression& left = program_.expressions[binary.operands[kept]];
            // Alone in the text, an operand would lose the conversion that its operator asks for.
            if (left.op != Op::Convert || (isCondition && left.type == DataType::Boolean)) {
                add(spelling_.onlyOperand(binary, kept),
                    "drop the operand " + quote(spelling_.spanOf(binary.operands[1 - kept])),
                    points, points)
                    .expressions.emplace_back(id, left);
            }
        }
    }

    std::shared_ptr<ProgramModel> ownModel_;
    const ProgramModel& model_;
    const Program& program_;
    Spelling spelling_;
    std::vector<Watch> watches_;
    std::vector<CoveragePoint> points_;
    /// The tests on signals, and their parts.
    std::set<Id> signalTests_;
    std::map<TextChange, Draft> drafts_;
    std::vector<Mutant> mutants_;
    std::vector<Rewrite> rewrites_;
};

}  // namespace

std::unique_ptr<Instrumented> ProgramModel::instrument() const {
    return std::make_unique<InstrumentedProgram>(*this);
}

}  // namespace retick::reaction
