#include "traces/trace_file.h"

#include <fstream>

#include "tests/support/catch.h"
#include "tests/support/sandbox.h"
#include "tests/support/trace_text.h"
#include "traces/atomic_file.h"

using namespace retick;
using namespace retick::test;
namespace fs = std::filesystem;

namespace {

/// Adds a trace of one tick with the input NEW.
std::size_t addTrace(const fs::path& path, EditOptions options = {}) {
    TickColumns columns;
    columns.column("NEW", Side::Input, {}).setPresent(0);
    TraceEdit edit(path, columns.layout(), options);
    edit.writer().beginTrace({});
    edit.writer().writeTick(0);
    return edit.commit();
}

std::string manyTicks(std::size_t count) {
    std::string text;
    for (std::size_t tick = 0; tick < count; ++tick) {
        text += "N(" + std::to_string(tick) + ");\n";
    }
    return text;
}

constexpr const char* kNew = "! reset;\nNEW\n% Output:\n;\n";

}  // namespace

TEST_CASE("The extension picks the format", "[trace_file]") {
    CHECK(traceExtension("m.slow.ESO.zst") == ".eso");
    CHECK(traceExtension("m.jsonl") == ".jsonl");
    CHECK(traceExtension("m.zst").empty());
    CHECK(traceExtension("eso").empty());
    CHECK_THROWS_WITH(formatOf("m.txt"), contains("cannot tell the format"));
}

TEST_CASE("New traces leave the old bytes alone", "[trace_file]") {
    const Sandbox box;
    const std::string head = "% head\n!reset; A;\n% about 1\n";
    const std::string tail = "% about 2\n! reset;\nC ; % no line break";
    const auto path = box.write("t.eso", head + "! reset;\n% inside\nB\n;  \n" + tail);
    CHECK(addTrace(path, {.replace = 1}) == 1);
    CHECK(box.read("t.eso") == head + kNew + tail);
    CHECK(addTrace(path) == 3);
    CHECK(box.read("t.eso") == head + kNew + tail + "\n" + kNew);
    CHECK_THROWS_WITH(addTrace(path, {.replace = 4}), contains("no trace 4"));
    CHECK_THROWS_WITH(addTrace(box.path("none.eso"), {.replace = 0}), contains("no trace 0"));
    CHECK(box.run("ls -A").out == "t.eso\n");
}

TEST_CASE("A file keeps its line ends and its byte order mark", "[trace_file]") {
    const Sandbox box;
    addTrace(box.write("windows.eso", "\xEF\xBB\xBF! reset;\r\nA;\r\n"));
    CHECK(box.read("windows.eso") ==
          "\xEF\xBB\xBF! reset;\r\nA;\r\n! reset;\r\nNEW\r\n% Output:\r\n;\r\n");
    addTrace(box.write("mac.eso", "A;\r"));
    CHECK(box.read("mac.eso") == "A;\r! reset;\rNEW\r% Output:\r;\r");
}

TEST_CASE("A broken trace can be replaced, but nothing is put behind it", "[trace_file]") {
    const Sandbox box;
    const auto path = box.write("t.eso", "! reset; A(\n! reset; B;\n");
    CHECK_THROWS_WITH(addTrace(path), contains("t.eso:2:1"));
    addTrace(path, {.replace = 0});
    CHECK(box.read("t.eso") == std::string(kNew) + "! reset; B;\n");
}

TEST_CASE("Nothing is put behind the dot that ends a file", "[trace_file]") {
    const Sandbox box;
    const auto path = box.write("t.eso", "A;\n.\n");
    CHECK(addTrace(path) == 1);
    CHECK(tracesText(ByteSource(path)) == "!A >;!NEW >;");
}

TEST_CASE("JSON Lines gets a reset between its traces", "[trace_file]") {
    const Sandbox box;
    const auto path = box.write("t.jsonl", R"({"in": {"A": true}})");
    CHECK(addTrace(path) == 1);
    CHECK(addTrace(path) == 2);
    addTrace(path, {.replace = 1});
    CHECK(tracesText(ByteSource(path)) == "!A >;!NEW >;!NEW >;");
    addTrace(path, {.replace = 0});
    CHECK(tracesText(ByteSource(path)) == "!NEW >;!NEW >;!NEW >;");
}

TEST_CASE("Compressed files are those of the zstd program", "[trace_file]") {
    if (!available("zstd")) {
        return;
    }
    const Sandbox box;
    const std::string text = manyTicks(50'000);
    box.write("t.eso", text);
    REQUIRE(box.run("zstd -q t.eso && cat t.eso.zst t.eso.zst >twice.eso.zst").status == 0);
    CHECK(tracesText(ByteSource(box.path("twice.eso.zst"))) == tracesText("t.eso", text + text));
    addTrace(box.path("t.eso.zst"));
    CHECK(box.run("zstd -dc t.eso.zst").out == text + kNew);
}

TEST_CASE("A compressed file that is cut or damaged is an error", "[trace_file]") {
    const Sandbox box;
    writeFile(box.path("t.eso.zst"), manyTicks(40));
    const std::string whole = box.read("t.eso.zst");
    for (std::size_t size = 1; size < whole.size(); ++size) {
        CHECK_THROWS_AS(tracesText(ByteSource(box.write("cut.eso.zst", whole.substr(0, size)))),
                        Error);
    }
    std::string damaged = whole;
    damaged.back() ^= 1;
    CHECK_THROWS_WITH(tracesText(ByteSource(box.write("bad.eso.zst", damaged))),
                      contains("decompress"));
    CHECK_THROWS_WITH(ByteSource(box.write("packed.eso", whole)), contains("Zstandard"));
}

TEST_CASE("A file that changes while it is read is an error", "[trace_file]") {
    const Sandbox box;
    const std::string text = manyTicks(50'000);
    const auto path = box.write("t.eso", text);
    fs::last_write_time(path, fs::last_write_time(path) - std::chrono::seconds(1));
    ByteSource source(path);
    const auto readOn = [&] { return tracesText(std::move(source)); };
    SECTION("cut behind a tick") {
        fs::resize_file(path, text.rfind("N("));
        CHECK_THROWS_WITH(readOn(), contains("was cut"));
    }
    SECTION("written over") {
        std::fstream(path) << "M";
        CHECK_THROWS_WITH(readOn(), contains("changed"));
    }
    SECTION("replaced whole, which leaves the old content to be read") {
        writeFile(path, "A;");
        CHECK(readOn() == tracesText("t.eso", text));
    }
}

TEST_CASE("A stray CR means the same in a pipe as in a file", "[trace_file]") {
    ByteSource source = inPieces("t", "one\rtwo\nthree\n", GENERATE(1, 5, 100));
    std::string_view line;
    REQUIRE(source.readLine(line));
    CHECK(line == "one\rtwo");
}

TEST_CASE("Lines are read whatever their length and their end", "[trace_file]") {
    const std::string end = GENERATE("\n", "\r\n", "\r");
    const std::vector<std::string> lines = {std::string(300'000, 'a'), "", "b",
                                            std::string(131'071, 'c')};
    ByteSource source = inPieces("t", lines[0] + end + end + lines[2] + end + lines[3], 4097);
    std::string_view line;
    for (std::uint32_t number = 1; number <= lines.size(); ++number) {
        REQUIRE(source.readLine(line));
        CHECK(line == lines[number - 1]);
        CHECK(source.place(line.data()) == Place{number, 1});
    }
    CHECK_FALSE(source.readLine(line));
    CHECK(source.lineEnd() == end);
}

TEST_CASE("A write keeps permissions and links", "[atomic]") {
    const Sandbox box;
    box.write("real/t.eso", "A;\n");
    REQUIRE(
        box.run("chmod 640 real/t.eso; ln -s real/t.eso soft.eso; ln -s real/new.eso dangling.eso")
            .status == 0);
    addTrace(box.path("soft.eso"));
    addTrace(box.path("dangling.eso"));
    CHECK(box.read("real/t.eso") == std::string("A;\n") + kNew);
    CHECK(box.read("real/new.eso") == kNew);
    CHECK(box.run("stat -c %a real/t.eso; readlink soft.eso dangling.eso").out ==
          "640\nreal/t.eso\nreal/new.eso\n");

    fs::create_hard_link(box.path("real/t.eso"), box.path("hard.eso"));
    writeFile(box.path("soft.eso"), "B;");
    CHECK(box.read("hard.eso") == "B;");
    CHECK(fs::hard_link_count(box.path("hard.eso")) == 2);
}

TEST_CASE("A write that is not committed leaves nothing", "[atomic]") {
    const Sandbox box;
    box.write("t.eso", "old");
    {
        AtomicFile file(box.path("t.eso"));
        file.sink().write("new");
        file.sink().flush();
    }
    CHECK(box.run("ls -A; cat t.eso").out == "t.eso\nold");
}

TEST_CASE("A file that cannot be written is an error", "[atomic]") {
    const Sandbox box;
    fs::create_symlink("loop.eso", box.path("loop.eso"));
    CHECK_THROWS_WITH(writeFile(box.path("loop.eso"), "A;"), contains("symbolic links"));
    CHECK_THROWS_WITH(writeFile(box.path("no/t.eso"), "A;"), contains("cannot write"));
    CHECK_THROWS_WITH(writeFile(box.path(), "A;"), contains("cannot write"));
    CHECK_THROWS_WITH(writeFile("/dev/full", "A;"), contains("No space"));
}
