#include "schedules/suite/chain_reader.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <utility>

namespace retick {
namespace {

void allowKeys(const Settings& link, std::vector<std::string> keys) {
    keys.insert(keys.end(), {"use", "enabled", "rename", "x"});
    link.allowOnly(keys);
}

Renaming renamingOf(const Settings& link) {
    Renaming renaming;
    std::set<std::string> targets;
    for (const Settings& name : link["rename"].members()) {
        if (!targets.insert(name.text()).second) {
            name.fail(fmt::format("two names are renamed to '{}'", name.text()));
        }
        renaming[name.key()] = name.text();
    }
    return renaming;
}

/// The first link that runs the model. A command that does not depend on it is its environment.
std::size_t subjectOf(const std::vector<SimulatorLink>& links) {
    const auto rank = [](const SimulatorLink& link) {
        const std::vector<std::string> words = link.settings["command"].texts();
        const bool namesModel =
            std::any_of(words.begin(), words.end(), [](const std::string& word) {
                return word.find("{model}") != std::string::npos ||
                       word.find("{stem}") != std::string::npos;
            });
        return link.settings["model"] ? 0 : words.empty() || namesModel ? 2 : 1;
    };
    return std::max_element(
               links.begin(), links.end(),
               [&](const SimulatorLink& a, const SimulatorLink& b) { return rank(a) < rank(b); }) -
           links.begin();
}

class ChainReader {
public:
    ChainReader(Schedule& schedule, std::vector<const SimulatorKind*> kinds)
        : schedule_(schedule), kinds_(std::move(kinds)) {
        for (const SimulatorKind& kind : simulatorKinds()) {
            kinds_.push_back(&kind);
        }
        kinds_.push_back(&automaticSimulator());
    }

    void read() {
        const Settings chain = schedule_.settings["chain"];
        if (!chain) {
            chain.fail("the schedule has no 'chain'", "'retick init' writes one to start from");
        }
        for (const Settings& link : chain.items()) {
            if (link["enabled"].flag(true)) {
                readLink(link);
            } else {
                checkDisabled(link);
            }
        }
        if (schedule_.replays.empty()) {
            chain.fail("the chain has no replay link, so no inputs reach the simulator",
                       R"(put {"use": "replay"} first)");
        }
        if (links_.empty()) {
            chain.fail("the chain has no simulator");
        }
        readImplementations();
        // It is validate that notices which signals there are.
        for (const Implementation& implementation : schedule_.implementations) {
            for (const SimulatorLink& link : implementation.links) {
                schedule_.rules->readRenamed(schedule_.validates ? link.settings["rename"]
                                                                 : Settings());
            }
        }
    }

private:
    void readLink(const Settings& link) {
        const std::string use = link["use"].text();
        const Role role = use == "replay" ? Role::Source
                          : use == "validate" || use == "assert" || use == "record"
                              ? Role::Sink
                              : Role::Simulator;
        if (use == "replay") {
            readReplay(link);
        } else if (use == "validate") {
            readValidate(link);
        } else if (use == "assert") {
            readAssert(link);
        } else if (use == "record") {
            link["use"].fail("a schedule holds no record link",
                             "'retick record' puts it in the place of validate");
        } else if (use == "implementation") {
            allowKeys(link, {});
            if (placeholder_) {
                link.fail("the chain holds 'implementation' twice");
            }
            placeholder_ = links_.size();
            links_.push_back({nullptr, link, renamingOf(link)});
        } else {
            links_.push_back(simulatorOf(link));
        }
        if (role < lastRole_) {
            last_.fail(
                fmt::format("'{}' stands before '{}', so it cannot see what that link writes",
                            last_["use"].text(), use),
                "the order is replay, then the simulators, then validate");
        }
        schedule_.rules->readUnknowns(link["x"]);
        lastRole_ = role;
        last_ = link;
    }

    /// A misspelt key is an error also in a link that is switched off.
    void checkDisabled(const Settings& link) const {
        Schedule unused;
        unused.replays.emplace_back();
        ChainReader(unused, kinds_).readLink(link);
    }

    void readReplay(const Settings& link) {
        allowKeys(link,
                  {"file", "optional", "side", "clock", "scope", "empty", "ignore", "defaults"});
        const std::string side = link["side"].choice({"any", "in", "out"});
        schedule_.replays.push_back(
            {link["file"].text(""),
             link["optional"].flag(false),
             {.clock = link["clock"].text(""),
              .scope = link["scope"].text(""),
              .side = side == "in"    ? Side::Input
                      : side == "out" ? Side::Output
                                      : Side::Unknown,
              .emptyHolds = link["empty"].choice({"error", "hold"}) == "hold"},
             renamingOf(link)});
        if (!link["file"] && std::exchange(hasPairedReplay_, true)) {
            link.fail("two replay links would read the same trace file",
                      R"(give one of them a "file")");
        }
        schedule_.rules->readIgnored(link["ignore"]);
        schedule_.rules->readDefaults(link["defaults"]);
    }

    void readValidate(const Settings& link) {
        allowKeys(link, Rules::validationKeys());
        if (std::exchange(schedule_.validates, true)) {
            link.fail("the chain holds 'validate' twice",
                      "one link takes the rules for all signals");
        }
        schedule_.rules->readValidation(link);
        // The names that validate knows are those of the trace.
        for (ReplayLink& replay : schedule_.replays) {
            replay.rename.merge(renamingOf(link));
        }
    }

    void readAssert(const Settings& link) {
        allowKeys(link, {"always", "never"});
        if (link["always"].texts().empty() && link["never"].texts().empty()) {
            link.fail("'assert' needs a signal under 'always' or 'never'");
        }
        const Renaming renaming = renamingOf(link);
        for (const bool mustHold : {true, false}) {
            for (const std::string& name : link[mustHold ? "always" : "never"].texts()) {
                schedule_.assertions.push_back(
                    {renaming.contains(name) ? renaming.at(name) : name, mustHold});
            }
        }
    }

    SimulatorLink simulatorOf(const Settings& link) const {
        const std::string use = link["use"].text();
        std::vector<std::string> names{"replay", "validate", "assert", "implementation"};
        for (const SimulatorKind* kind : kinds_) {
            if (kind->name == use) {
                std::vector<std::string> keys = kind->keys;
                keys.emplace_back("model");
                allowKeys(link, keys);
                link["model"].text("");
                return {kind, link, renamingOf(link)};
            }
            names.push_back(kind->name);
        }
        const std::string near = suggest(use, names);
        link["use"].fail(
            fmt::format("there is no link '{}'", use),
            near.empty() ? fmt::format("the links are {}", fmt::join(names, ", ")) : near);
    }

    void readImplementations() {
        const Settings all = schedule_.settings["implementations"];
        if (!placeholder_) {
            if (all) {
                all.fail("the chain does not use the implementations",
                         R"(put {"use": "implementation"} in the simulator's place)");
            }
            schedule_.implementations.push_back({{}, links_, subjectOf(links_)});
            return;
        }
        for (const Settings& link : all.members()) {
            Implementation implementation{link.key(), links_, *placeholder_};
            SimulatorLink& subject = implementation.links[*placeholder_] = simulatorOf(link);
            subject.rename.merge(Renaming(links_[*placeholder_].rename));
            if (link["enabled"].flag(true)) {
                schedule_.rules->readUnknowns(link["x"]);
                schedule_.implementations.push_back(std::move(implementation));
            }
        }
        if (schedule_.implementations.empty()) {
            links_[*placeholder_].settings.fail(
                "the schedule has no 'implementations' to put here");
        }
    }

    Schedule& schedule_;
    std::vector<const SimulatorKind*> kinds_;
    std::vector<SimulatorLink> links_;
    std::optional<std::size_t> placeholder_;
    bool hasPairedReplay_ = false;
    Role lastRole_ = Role::Source;
    Settings last_;
};

}  // namespace

void readChain(Schedule& schedule, const std::vector<const SimulatorKind*>& ownKinds) {
    ChainReader(schedule, ownKinds).read();
}

}  // namespace retick
