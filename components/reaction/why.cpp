#include "components/reaction/why.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "components/reaction/flow.h"

namespace retick::reaction {
namespace {

using Event = Watch::Event;

constexpr std::size_t kMostReasons = 12;
constexpr std::size_t kLongestQuote = 60;

class Explanation {
public:
    Explanation(const Plan& plan, const Store& store, const NotedTick& tick)
        : plan_(plan), program_(plan.program), store_(store), tick_(tick), notes_(tick.notes) {}

    /// Several signals have one name if a module runs twice, or scopes reuse it.
    std::vector<Diagnostic> ofSignals(const std::vector<Id>& signals) {
        const std::vector<bool> isPresent = presence(plan_, tick_, notes_.size());
        for (const Id signal : signals) {
            if (isPresent[signal]) {
                explainPresence(signal);
            }
        }
        if (reasons_.empty()) {
            explainAbsence(signals);
        }
        return std::move(reasons_);
    }

    std::vector<Diagnostic> ofVariables(const std::vector<Id>& variables) {
        for (std::size_t index = notes_.size(); index-- > 0;) {
            const Statement& statement = program_.statements[notes_[index].what.statement];
            for (const Id variable : variables) {
                const bool isPassed =
                    statement.what == Do::Call && contains(statement.variables, variable);
                if (isPassed || (statement.what == Do::Assign && statement.target == variable)) {
                    add(notes_[index].what.statement, fact(variable) + ": it was last set here");
                    addTestsBefore(index);
                    return std::move(reasons_);
                }
            }
        }
        const std::vector<bool> isActive = plan_.around(tick_.after);
        for (const Id id : variables) {
            const Variable& variable = program_.variables[id];
            if (const Id scope = plan_.variableScopes[id]; scope == kNone || isActive[scope]) {
                add(variable.span, fact(id) + (variable.isInput ? ": it is an input"
                                                                : ": this tick did not set it"));
            }
        }
        if (reasons_.empty()) {
            const Variable& variable = program_.variables[variables[0]];
            add(variable.span,
                fmt::format("{} has no value: its scope is not active", variable.name));
        }
        return std::move(reasons_);
    }

private:
    static bool contains(const std::vector<Id>& ids, Id id) {
        return std::find(ids.begin(), ids.end(), id) != ids.end();
    }

    std::string fact(Id id) const {
        const Variable& variable = program_.variables[id];
        const Value value = valueOfVariable(plan_, store_, id);
        return fmt::format("{} is {}", variable.name,
                           !value.present()                    ? "unwritten"
                           : variable.type == DataType::Opaque ? "of a host type"
                                                               : literal(value));
    }

    void add(Span span, std::string message) {
        if (reasons_.size() < kMostReasons && said_.emplace(span, message).second) {
            reasons_.push_back(program_.at(span, std::move(message)));
        }
    }

    void add(Id statement, std::string message) {
        while (program_.statements[statement].span.empty() && statement != program_.root) {
            statement = plan_.nodes[statement].parent;
        }
        add(program_.statements[statement].span, std::move(message));
    }

    void explainPresence(Id signal) {
        const Signal& declared = program_.signals[signal];
        const std::string shown = describe(declared.name, valueOfSignal(plan_, store_, signal));
        if (declared.isInput && bitAt(tick_.inputs.data(), plan_.signals[signal].input)) {
            add(declared.span,
                fmt::format("{} is present: it was given as an input",
                            plan_.signals[signal].keepsValue ? shown : declared.name));
        }
        std::vector<std::size_t> emissions;
        for (std::size_t index = 0; index < notes_.size(); ++index) {
            const Node& node = nodeOf(index);
            if (node.what == Do::Clear && node.target == signal) {
                emissions.clear();
            } else if (node.what == Do::Emit && node.target == signal) {
                emissions.push_back(index);
            }
        }
        emissions.resize(std::min(emissions.size(), kMostReasons));
        for (const std::size_t index : emissions) {
            add(notes_[index].what.statement,
                index == emissions[0] ? fmt::format("{} is present: it was emitted here", shown)
                                      : std::string("it was also emitted here"));
            addTestsBefore(index);
        }
    }

    /// The tests through which control came to a note, the nearest first.
    void addTestsBefore(std::size_t index) {
        const std::vector<bool> encloses = plan_.around({notes_[index].what.statement});
        Id thread = notes_[index].thread;
        while (index-- > 0 && reasons_.size() < kMostReasons) {
            const Watch& what = notes_[index].what;
            const Do kind = nodeOf(index).what;
            if (kind == Do::Fork && what.delay == thread) {
                thread = notes_[index].thread;
            }
            if (what.event == Event::Starts || notes_[index].thread != thread) {
                continue;
            }
            const bool steers = kind == Do::Abort     ? what.event == Event::Holds
                                : kind == Do::Suspend ? false
                                                      : !isStraight(what.statement);
            if (encloses[what.statement] || (steers && !runsBeside(what.statement, encloses))) {
                addTest(index);
            }
        }
    }

    /// Whether a statement that is not among `marked` meets them at a Parallel.
    bool runsBeside(Id id, const std::vector<bool>& marked) const {
        while (!marked[id]) {
            id = plan_.nodes[id].parent;
        }
        return plan_.nodes[id].what == Do::Parallel;
    }

    /// Whether control always goes on behind it at once.
    bool isStraight(Id id) const {
        const Statement& statement = program_.statements[id];
        constexpr Do kStraight[] = {Do::Nothing,    Do::Sequence, Do::Emit,     Do::Assign,
                                    Do::If,         Do::Present,  Do::Parallel, Do::Scope,
                                    Do::Initialize, Do::Call,     Do::Clear};
        return std::count(std::begin(kStraight), std::end(kStraight), statement.what) != 0 &&
               std::all_of(statement.children.begin(), statement.children.end(),
                           [this](Id child) { return isStraight(child); });
    }

    void addTest(std::size_t index, std::string_view outcome = {}) {
        const Watch& what = notes_[index].what;
        const Statement& statement = program_.statements[what.statement];
        const Id id =
            statement.delays.empty() ? statement.expression : statement.delays[what.delay].test;
        const Expression& test = program_.expressions[id];
        if (test.span.empty()) {
            return;
        }
        std::string_view text = program_.text(test.span);
        const std::size_t length =
            std::min({text.size(), text.find_first_of("\r\n"), kLongestQuote});
        std::vector<std::string> facts;
        const bool isOrdered = program_.discipline == Discipline::Prioritized;
        listSignals(id, presence(plan_, tick_, isOrdered ? index : notes_.size()), facts);
        if (test.op == Op::Present) {
            facts = {fmt::format("{} was {}", program_.signals[test.target].name,
                                 what.event == Event::Holds ? "present" : "absent")};
            if (isOrdered && what.event == Event::Fails &&
                presence(plan_, tick_, notes_.size())[test.target]) {
                facts[0] += " until later in the tick";
            }
        }
        add(test.span, fmt::format("the test '{}{}' {}{}{}{}", text.substr(0, length),
                                   length < text.size() ? "..." : "",
                                   what.event == Event::Holds ? "held" : "failed", outcome,
                                   facts.empty() ? "" : ": ", fmt::join(facts, ", ")));
    }

    void listSignals(Id id, const std::vector<bool>& isPresent,
                     std::vector<std::string>& facts) const {
        const Expression& part = program_.expressions[id];
        if (part.op == Op::Present && facts.size() < kMostReasons && !isRenewed(part.target)) {
            std::string fact = fmt::format("{} was {}", program_.signals[part.target].name,
                                           isPresent[part.target] ? "present" : "absent");
            if (std::find(facts.begin(), facts.end(), fact) == facts.end()) {
                facts.push_back(std::move(fact));
            }
        }
        for (const Id operand : part.operands) {
            listSignals(operand, isPresent, facts);
        }
    }

    /// Whether a signal had several incarnations in the tick, which the notes do not tell apart.
    bool isRenewed(Id signal) const {
        const Id scope = plan_.signals[signal].scope;
        return scope != kNone &&
               startCount(scope) + (plan_.around(tick_.before)[scope] ? 1 : 0) > 1;
    }

    std::size_t startCount(Id statement) const {
        return std::count_if(notes_.begin(), notes_.end(), [&](const Note& note) {
            return note.what.statement == statement && note.what.event == Event::Starts;
        });
    }

    void explainAbsence(const std::vector<Id>& signals) {
        const Signal& declared = program_.signals[signals[0]];
        std::vector<Id> emitters;
        for (Id id = 0; id < plan_.nodes.size(); ++id) {
            if (plan_.nodes[id].what == Do::Emit && contains(signals, plan_.nodes[id].target)) {
                emitters.push_back(id);
            }
        }
        for (std::size_t index = notes_.size(); index-- > 0;) {
            if (nodeOf(index).what == Do::Clear && contains(signals, nodeOf(index).target) &&
                presence(plan_, tick_, index)[nodeOf(index).target]) {
                add(notes_[index].what.statement,
                    declared.name + " is absent: it was cleared here");
                addTestsBefore(index);
                return;
            }
        }
        add(declared.span, fmt::format("{} is absent: {}", declared.name,
                                       declared.isInput   ? "it was not given as an input"
                                       : emitters.empty() ? "no statement emits it"
                                                          : "no emission of it was reached"));
        const Flow flow(plan_, emitters);
        const std::vector<bool> holdsEmitter = plan_.around(emitters);
        for (std::size_t index = 0; index < notes_.size() && reasons_.size() < kMostReasons;
             ++index) {
            addIfObstacle(index, flow, holdsEmitter);
        }
        if (reasons_.size() > 1) {
            return;
        }
        for (const Id emitter : emitters) {
            add(emitter, "control was not near this emission");
        }
        if (tick_.after.empty() && !emitters.empty()) {
            add(Span{}, "the program has ended");
        }
        for (const Id place : tick_.after) {
            if (!emitters.empty() && !runsBeside(place, holdsEmitter)) {
                add(place, "a thread waits here");
            }
        }
    }

    void addIfObstacle(std::size_t index, const Flow& flow, const std::vector<bool>& holdsEmitter) {
        const auto [id, event, delay] = notes_[index].what;
        const Statement& statement = program_.statements[id];
        const bool holds = event == Event::Holds;
        if (event == Event::Starts) {
            addIfStop(index, flow);
        } else if (statement.what == Do::If || statement.what == Do::Present) {
            if (flow.leadsToGoal(flow.branch(id, holds ? 1 : 0)) &&
                !flow.leadsToGoal(flow.branch(id, holds ? 0 : 1))) {
                addTest(index);
            }
        } else if (statement.what == Do::Await) {
            if (!holds && flow.leadsToGoal(Flow::endOf(id))) {
                addTest(index);
            }
        } else if (statement.what == Do::Suspend) {
            if (holds && holdsEmitter[id]) {
                addTest(index, ", and suspended the emission");
            }
        } else if (holds && startCount(statement.children[1 + delay]) != 0) {
            if (!statement.isWeak && holdsEmitter[statement.children[0]]) {
                addTest(index, ", and aborted the emission");
            }
        } else if (flow.leadsToGoal(flow.branch(id, 1 + delay)) &&
                   (!holds || statement.delays[delay].count != kNone)) {
            addTest(index, holds ? ", but not often enough yet" : "");
        }
    }

    void addIfStop(std::size_t index, const Flow& flow) {
        const Id id = notes_[index].what.statement;
        const Do what = nodeOf(index).what;
        const bool isLastOfThread =
            index + 1 == notes_.size() || notes_[index + 1].thread != notes_[index].thread;
        if (what == Do::Join && isLastOfThread && flow.leadsToGoal(Flow::endOf(id))) {
            add(id, "this join still waits for a thread");
        }
        // Only the abort can have ended a thread that was to go on from a pause and never did.
        const auto wasCutOff = [&](Id place) {
            const Node& node = plan_.nodes[place];
            if (node.what != Do::Pause || !flow.leadsToGoal(Flow::endOf(place))) {
                return false;
            }
            const Flow::Point next = flow.branch(node.parent, node.position + 1);
            return next != Flow::endOf(node.parent) && startCount(next / 2) == 0;
        };
        if (what == Do::Kill && std::any_of(tick_.before.begin(), tick_.before.end(), wasCutOff)) {
            add(id, "a thread that could have emitted it was aborted before its turn");
            addTestsBefore(index);
        }
    }

    const Node& nodeOf(std::size_t note) const { return plan_.nodes[notes_[note].what.statement]; }

    const Plan& plan_;
    const Program& program_;
    const Store& store_;
    const NotedTick& tick_;
    const std::vector<Note>& notes_;
    std::vector<Diagnostic> reasons_;
    std::set<std::pair<Span, std::string>> said_;
};

/// What a front end makes up has no span, and no name that a user knows.
template <typename Part>
std::vector<Id> named(const std::vector<Part>& parts, std::string_view name) {
    std::vector<Id> ids;
    for (Id id = 0; id < parts.size(); ++id) {
        if (parts[id].name == name && !parts[id].span.empty()) {
            ids.push_back(id);
        }
    }
    return ids;
}

}  // namespace

std::vector<Diagnostic> explain(const Plan& plan, const Store& store, const NotedTick& tick,
                                std::string_view name) {
    if (std::vector<Id> signals = named(plan.program.signals, name); !signals.empty()) {
        // The name of a port means that port, and not a local signal that hides it.
        for (const Id id : signals) {
            if (plan.signals[id].input != kNone || plan.signals[id].output != kNone) {
                return Explanation(plan, store, tick).ofSignals({id});
            }
        }
        return Explanation(plan, store, tick).ofSignals(signals);
    }
    if (const std::vector<Id> variables = named(plan.program.variables, name); !variables.empty()) {
        return Explanation(plan, store, tick).ofVariables(variables);
    }
    throw Error(fmt::format("the model has no signal or variable '{}'", name),
                suggest(name, namesOf(plan.program)));
}

}  // namespace retick::reaction
