// The modules of a program, from its own file and from those around it.
#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "components/esterel/syntax.h"

namespace retick::esterel {

/// A module that the model's file lacks is looked for in `sources`, and then in the model's
/// folder. Among several files that define it, the one that has its name wins.
class Library {
public:
    /// Parses the model. Like all other functions here, it throws Error.
    explicit Library(SourceText model, std::vector<std::filesystem::path> sources = {});

    /// The names of the modules in the model's file.
    std::vector<std::string> moduleNames() const;
    /// The module of the model's file that no other one runs; of several, the one named as the
    /// file.
    std::string_view root() const;

    /// Finds one of `moduleNames` and all that it runs, and refuses recursion.
    void gather(std::string_view main);
    /// Gathers and checks.
    const Module& check(std::string_view main);

    /// The model's first, and then the others that were needed so far.
    const std::vector<std::shared_ptr<const SourceText>>& files() const { return files_; }

private:
    struct Entry {
        Module module;
        bool isGathered = false;
    };
    using Index = std::map<std::string, std::vector<std::filesystem::path>, std::less<>>;

    void add(SourceText source);
    void gather(Entry& entry, std::vector<const Module*>& callers);
    Entry& find(const Module& caller, const Name& name);
    std::filesystem::path locate(const Module& caller, const Name& name);

    std::vector<std::filesystem::path> sources_;
    std::vector<std::shared_ptr<const SourceText>> files_;
    std::deque<Entry> entries_;
    std::unordered_map<std::string_view, Entry*> byName_;
    /// Each behind those that it runs.
    std::vector<Module*> gathered_;
    /// Which other files define a module. Made at the first need.
    std::optional<Index> index_;
};

}  // namespace retick::esterel
