// KIELER groups the files of a folder by their names up to the first dot. `directory.properties`
// holds for a folder and those below it, and `NAME.properties` for one group.
#include "schedules/kieler/repository.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <sstream>

#include "components/glob.h"
#include "schedules/kieler/properties.h"
#include "traces/files.h"
#include "traces/literal.h"
#include "traces/trace_file.h"

namespace retick {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kFolderFile = "directory.properties";
constexpr const char* kMustFail = "must-fail";

std::vector<std::string> wordsOf(std::string list) {
    std::replace(list.begin(), list.end(), ',', ' ');
    std::istringstream words(list);
    return {std::istream_iterator<std::string>(words), {}};
}

struct Attributes {
    std::optional<bool> isIgnored{};
    std::vector<std::string> extensions{};
    std::set<std::string> tags{};

    void read(const fs::path& file) {
        if (std::error_code fault; !fs::is_regular_file(file, fault)) {
            return;
        }
        std::map<std::string, std::string> properties = parseProperties(readSource(file).text);
        for (const std::string& word : wordsOf(properties["ignore"])) {
            isIgnored = equalsIgnoringCase(word, "true");
        }
        if (properties.contains("modelFileExtension")) {
            extensions = wordsOf(properties["modelFileExtension"]);
        }
        for (const std::string& tag : wordsOf(properties["modelProperties"])) {
            if (tag.starts_with('!')) {
                tags.erase(tag.substr(1));
            } else {
                tags.insert(tag);
            }
        }
    }
};

struct Group {
    std::string folder;
    std::string stem;
    std::vector<std::string> files;
    Attributes attributes;
};

class Importer {
public:
    Importer(const std::set<std::string>& extensions, bool readsPaths)
        : extensions_(extensions), readsPaths_(readsPaths) {}

    ImportedRepository import(const fs::path& top) {
        Attributes inherited;
        fs::path above;
        for (const fs::path& part : fs::canonical(top).parent_path()) {
            inherited.read((above /= part) / kFolderFile);
        }
        collect(top, "/", inherited);
        // KIELER ignores what no file asks for, which says something only where some file asks.
        const bool asksForSome =
            std::any_of(groups_.begin(), groups_.end(),
                        [](const Group& group) { return group.attributes.isIgnored == false; });
        for (const Group& group : groups_) {
            place(group, group.attributes.isIgnored.value_or(asksForSome));
        }
        return std::move(result_);
    }

private:
    void collect(const fs::path& folder, const std::string& prefix, Attributes attributes) {
        attributes.read(folder / kFolderFile);
        std::map<std::string, std::vector<std::string>> byStem;
        std::set<std::string> folders;
        for (const fs::directory_entry& entry :
             fs::directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
            const std::string name = entry.path().filename();
            if (std::error_code fault; name.starts_with('.') || !entry.is_directory(fault)) {
                byStem[name.substr(0, name.find('.'))].push_back(name);
            } else if (!entry.is_symlink()) {
                folders.insert(name);
            }
        }
        byStem.erase("");
        for (auto& [stem, files] : byStem) {
            std::sort(files.begin(), files.end());
            Group& group = groups_.emplace_back(Group{prefix, stem, std::move(files), attributes});
            group.attributes.read(folder / (stem + ".properties"));
        }
        for (const std::string& name : folders) {
            collect(folder / name, prefix + name + "/", attributes);
        }
    }

    void place(const Group& group, bool isIgnored) {
        std::vector<std::string> models;
        std::string foreign;
        bool hasTrace = false;
        for (const std::string& name : group.files) {
            const std::vector<std::string>& own = group.attributes.extensions;
            hasTrace = hasTrace || !traceExtension(name).empty();
            if (extensions_.contains(fs::path(name).extension())) {
                models.push_back(escapeGlob(group.folder + name));
            } else if (std::any_of(own.begin(), own.end(),
                                   [&](const std::string& end) { return name.ends_with(end); })) {
                foreign = fs::path(name).extension();
            }
        }
        if (models.empty() && !hasTrace) {
            return;
        }
        const std::string all = escapeGlob(group.folder + group.stem) + ".*";
        const std::set<std::string>& tags = group.attributes.tags;
        std::vector<std::string>* list = nullptr;
        if (isIgnored) {
            result_.ignored.push_back(all);
        } else if (models.empty()) {
            if (!foreign.empty()) {
                result_.foreign[foreign].push_back(all);
            }
        } else if (tags.contains("known-to-fail") || tags.contains("large")) {
            list = &result_.skipped[tags.contains("known-to-fail") ? "known-to-fail" : "large"];
        } else if (tags.contains(kMustFail) ||
                   (readsPaths_ && all.find(kMustFail) != std::string::npos)) {
            list = &result_.mustFail;
        }
        if (list != nullptr) {
            list->insert(list->end(), models.begin(), models.end());
        }
    }

    const std::set<std::string>& extensions_;
    bool readsPaths_;
    std::vector<Group> groups_;
    ImportedRepository result_;
};

}  // namespace

ImportedRepository importRepository(const fs::path& folder, const std::set<std::string>& extensions,
                                    bool readsPaths) {
    return Importer(extensions, readsPaths).import(folder);
}

}  // namespace retick
