// The way across from KIELER: its schedules and the properties of its model repositories.
#include <map>

#include "core/diagnostic.h"
#include "schedules/kieler/execution.h"
#include "schedules/kieler/properties.h"
#include "tests/support/catch.h"
#include "tests/support/sandbox.h"

using namespace retick;
using namespace retick::test;
using namespace std::string_literals;

namespace {

using Properties = std::map<std::string, std::string>;

/// Writes what Java's ObjectOutputStream makes of KIEM's list of components.
class Execution {
public:
    Execution& add(const std::string& identifier, const Properties& properties = {},
                   bool isEnabled = true) {
        body_ += '\x73';
        describe("de.cau.cs.kieler.sim.kiem.internal.DataComponentWrapper",
                 {"Zenabled", "LcomponentId", "[properties"});
        ++handles_;
        body_ += static_cast<char>(isEnabled);
        string(identifier);
        body_ += '\x75';
        describe("[Lde.cau.cs.kieler.sim.kiem.properties.KiemProperty;", {});
        ++handles_;
        body_ += number(properties.size(), 4);
        for (const auto& [key, value] : properties) {
            body_ += '\x73';
            describe("de.cau.cs.kieler.sim.kiem.properties.KiemProperty",
                     {"Lkey", "LpropertyTypeId", "Lvalue"});
            ++handles_;
            string(key);
            body_ += '\x70';
            string(value);
        }
        ++count_;
        return *this;
    }

    std::string bytes() const {
        return "\xAC\xED\x00\x05\x73\x72"s + text("java.util.LinkedList") + std::string(8, '1') +
               "\x03\x00\x00\x78\x70\x77\x04"s + number(count_, 4) + body_ + '\x78';
    }

private:
    static std::string number(std::size_t value, int size) {
        std::string bytes;
        while (size-- > 0) {
            bytes += static_cast<char>(value >> 8 * size);
        }
        return bytes;
    }
    static std::string text(const std::string& content) {
        return number(content.size(), 2) + content;
    }
    void string(const std::string& content) {
        body_ += '\x74' + text(content);
        ++handles_;
    }
    void describe(const std::string& name, const std::vector<std::string>& fields) {
        if (const auto [known, isNew] = classes_.try_emplace(name, handles_); !isNew) {
            body_ += '\x71' + number(0x7e0000 + known->second, 4);
            return;
        }
        ++handles_;
        body_ += '\x72' + text(name) + std::string(8, '1') + '\x02' + number(fields.size(), 2);
        for (const std::string& field : fields) {
            body_ += field[0] + text(field.substr(1));
            if (field[0] != 'Z') {
                string("Ljava/lang/Object;");
            }
        }
        body_ += "\x78\x70";
    }

    std::string body_;
    std::map<std::string, std::size_t> classes_;
    /// The list and its class have the first two.
    std::size_t handles_ = 2;
    std::size_t count_ = 0;
};

Execution headless(const std::string& simulator = "s.sim.sc") {
    return Execution()
        .add("de.cau.cs.kieler..config", {{"TIMEOUT", "2500"}})
        .add("de.cau.cs.kieler.sim.kart.replay0000011-1234", {{"Training mode", "false"}})
        .add("de.cau.cs.kieler.esterel.sim.c00000110", {}, false)
        .add("de.cau.cs.kieler." + simulator + "000001177")
        .add("de.cau.cs.kieler.sim.kart.validation0000011-5",
             {{"Ignore additionally generated signals", "true"}})
        .add("org.example.robot0");
}

/// A model that passes or fails, with its trace.
void addModel(const Sandbox& box, const std::string& stem, bool passes) {
    const std::string example = passes ? "examples/lamp/lamp" : "examples/wrong/lamp";
    box.write(stem + ".s", "");
    box.run("cp '" + (sourceFolder() / example).string() + ".s' '" + stem + ".s' && cp '" +
            (sourceFolder() / example).string() + ".eso' '" + stem + ".eso'");
}

}  // namespace

TEST_CASE("A KIEM schedule becomes one that checks the same models", "[kieler]") {
    const Sandbox box;
    box.write("run.execution", headless().bytes());
    addModel(box, "lamp", true);
    addModel(box, "must-fail/dim", false);
    CHECK(box.run("retick init --from run.execution").out ==
          ".config: became a time-out of 2.5 s for a tick; ticks run at full speed\n"
          "sim.kart.replay: became the replay link, which replays every trace\n"
          "esterel.sim.c: left out: it is switched off\n"
          "s.sim.sc: became the s link, which runs *.s without a compiler\n"
          "sim.kart.validation: became the validate link, with \"ignore_extra\"; it checks every "
          "%% variable that a trace states\n"
          "org.example.robot: left out: retick has nothing like it\n"
          "must-fail: 1 model expected to fail\n"
          "wrote retick.json; 'retick list' shows what it finds\n");
    CHECK_THAT(box.read("retick.json"),
               contains(R"("ignore_extra": true)") && contains(R"("tick": 2.5)"));
    CHECK(box.run("retick check").status == 0);
    addModel(box, "must-fail/dim", true);
    CHECK(box.run("retick check").status == 1);
}

TEST_CASE("A simulator that retick lacks gets a command from the user", "[kieler]") {
    const Sandbox box;
    box.write("run.execution", headless("sccharts.sim.c").bytes());
    CHECK_THAT(box.run("retick init --from run.execution").out, contains("fill in its command"));
    CHECK_THAT(box.run("rm retick.json && retick init --from run.execution --exec 'sim {model}' && "
                       "cat retick.json")
                   .out,
               contains(R"("models": "*.sct")") && contains(R"(["sim",)"));
}

TEST_CASE("A damaged KIEM schedule is refused, and nothing is written", "[kieler]") {
    const Sandbox box;
    const std::string whole = headless().bytes();
    for (std::size_t size = 0; size < whole.size(); ++size) {
        CAPTURE(size);
        REQUIRE_THROWS_AS(importExecution(box.write("cut.execution", whole.substr(0, size))),
                          Error);
    }
    const auto refusal = [&](const std::string& bytes) {
        box.write("bad.execution", bytes);
        return box.run("retick init --from bad.execution; echo $?; ls").all();
    };
    const std::string start = "\xAC\xED\x00\x05"s;
    const std::string array = "\x75\x72\x00\x03[Lx12345678\x02\x00\x00\x78\x70"s;
    CHECK_THAT(refusal("<xml/>"),
               contains("no Java serialization") && contains("2\n") && !contains("retick.json"));
    CHECK_THAT(refusal(start + "\x74\x00\x01x"s), contains("holds no list"));
    CHECK_THAT(refusal(start + "\x7d"), contains("no record of the kind 0x7d"));
    CHECK_THAT(refusal(start + "\x71\x00\x7e\x00\x00"s), contains("a reference leads nowhere"));
    CHECK_THAT(refusal(start + std::string(100'000, '\x73')),
               contains("nested deeper than the limit"));
    CHECK_THAT(refusal(start + array + "\x7f\xff\xff\xff"), contains("ends too early"));
    CHECK_THAT(refusal(start + "\x73\x72\x00\x01x12345678\x02\x00\x00\x78\x71\x00\x7e\x00\x00"s),
               contains("expected the description of a class"));
}

TEST_CASE("Properties are read as Java reads them", "[kieler]") {
    CHECK(parseProperties(
              "# a = 1\r\n ! b\r\na = 2\r\nb:x, \\\r\n    y\nc  z\nd\ne\\ f=\\u0041\\t\\=\na=3") ==
          Properties{{"a", "3"}, {"b", "x, y"}, {"c", "z"}, {"d", ""}, {"e f", "A\t="}});
}

TEST_CASE("A model repository's properties are taken over", "[kieler]") {
    const Sandbox box;
    box.write("tests/directory.properties", "ignore = false\nmodelFileExtension = s, sctx\n");
    addModel(box, "tests/good", true);
    addModel(box, "drafts/unasked", false);
    addModel(box, "tests/off[1]", false);
    box.write("tests/off[1].properties", "ignore = true\n");
    addModel(box, "tests/bugs/open", false);
    addModel(box, "tests/bugs/wrong", false);
    box.write("tests/bugs/directory.properties", "modelProperties = known-to-fail\n");
    box.write("tests/bugs/wrong.properties", "modelProperties = !known-to-fail, must-fail\n");
    for (const std::string chart : {"a", "b", "c", "d", "e", "f"}) {
        box.write("tests/" + chart + ".sctx", "");
        box.write("tests/" + chart + ".1.ktrace", "=> o=true;");
    }
    CHECK(box.run("retick init").out ==
          "ignore: 2 models excluded\n"
          "*.sctx: 6 models excluded, since this chain cannot run that language\n"
          "must-fail: 1 model expected to fail\n"
          "known-to-fail: 1 model skipped\n"
          "wrote retick.json; 'retick list' shows what it finds\n");
    const Run run = box.run("retick check --json -");
    CAPTURE(run.all());
    CHECK(run.status == 0);
    CHECK_THAT(run.out, contains("tests/good.s") && contains(R"("xfail":1,"skip":1)") &&
                            contains("known-to-fail") && !contains("unasked") && !contains("off["));
}
