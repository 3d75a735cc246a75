#include "components/native/source_list.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "traces/files.h"

namespace retick {
namespace fs = std::filesystem;
namespace {

std::vector<Settings> entriesOf(const Settings& list) {
    return list.isText() ? std::vector{list} : list.items();
}

bool mentionsWorkspace(const Settings& setting) {
    if (setting.isText()) {
        return setting.text().find("{work}") != std::string::npos;
    }
    const std::vector<Settings> parts = setting.isList()     ? setting.items()
                                        : setting.isObject() ? setting.members()
                                                             : std::vector<Settings>();
    return std::any_of(parts.begin(), parts.end(), mentionsWorkspace);
}

}  // namespace

std::vector<fs::path> existingFiles(const Settings& list, const LinkContext& context) {
    std::vector<fs::path> files;
    std::set<fs::path> seen;
    for (const Settings& entry : entriesOf(list)) {
        const std::vector<fs::path> found = context.resolveAll(entry.text());
        if (found.empty()) {
            entry.fail("no file matches this pattern");
        }
        for (const fs::path& file : found) {
            if (std::error_code error; !fs::is_regular_file(file, error)) {
                entry.fail(fmt::format("there is no file '{}'", displayPath(file).native()));
            }
            if (seen.insert(file).second) {
                files.push_back(file);
            }
        }
    }
    return files;
}

std::vector<fs::path> listedFiles(const Settings& list, const LinkContext& context) {
    std::vector<fs::path> files;
    for (const Settings& entry : entriesOf(list)) {
        if (!mentionsWorkspace(entry)) {
            const std::vector<fs::path> found = context.resolveAll(entry.text());
            files.insert(files.end(), found.begin(), found.end());
        }
    }
    return files;
}

fs::path workspaceIfUsed(const Settings& link, const LinkContext& context) {
    return mentionsWorkspace(link) ? fs::path(context.expand("{work}")) : fs::path();
}

}  // namespace retick
