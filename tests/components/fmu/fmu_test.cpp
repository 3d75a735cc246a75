#include <fmt/format.h>
#include <sys/stat.h>
#include <zip.h>

#include <map>
#include <string>

#include "tests/support/catch.h"
#include "tests/support/sandbox.h"

namespace retick::test {
namespace {

using Files = std::map<std::string, std::string>;

const std::string& probeBinary() {
    static const std::string binary = [] {
        const Sandbox box;
        box.copy("tests/components/fmu/probe.c", "probe.c");
        REQUIRE(box.run("cc -g -shared -fPIC probe.c -o probe.so").status == 0);
        return box.read("probe.so");
    }();
    return binary;
}

void writeZip(const Sandbox& box, const std::string& name, const Files& files,
              const std::string& link = {}) {
    zip_t* archive = zip_open(box.path(name).c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
    REQUIRE(archive != nullptr);
    for (const auto& [path, content] : files) {
        const zip_int64_t index =
            zip_file_add(archive, path.c_str(),
                         zip_source_buffer(archive, content.data(), content.size(), 0), 0);
        if (path == link) {
            zip_file_set_external_attributes(archive, index, 0, ZIP_OPSYS_UNIX,
                                             static_cast<zip_uint32_t>(S_IFLNK) << 16);
        }
    }
    REQUIRE(zip_close(archive) == 0);
}

/// `type` is FMI 3's name for it.
std::string variable(int version, const std::string& type, const std::string& name, int reference,
                     const std::string& attributes, const std::string& start = {}) {
    const std::string head =
        fmt::format(R"(name="{}" valueReference="{}" {})", name, reference, attributes);
    const std::string given = start.empty() ? "" : fmt::format(R"( start="{}")", start);
    if (version == 2) {
        return fmt::format("<ScalarVariable {}><{}{}/></ScalarVariable>\n", head,
                           type == "Float64" ? "Real" : (type == "Int32" ? "Integer" : type),
                           given);
    }
    if ((type == "String" || type == "Binary") && !start.empty()) {
        return fmt::format("<{0} {1}><Start value=\"{2}\"/></{0}>\n", type, head, start);
    }
    return fmt::format("<{} {}{}/>\n", type, head, given);
}

const std::string kInput = R"(causality="input")";
const std::string kOutput = R"(causality="output")";

std::string echoed(int version, const std::string& type, const std::string& name, int number,
                   const std::string& start) {
    return variable(version, type, name, 100 + number, kInput, start) +
           variable(version, type, name + "_", 200 + number, kOutput);
}

/// Its level grows by gain x flow each second.
std::string integrator(int version) {
    return variable(version, "Float64", "gain", 1, R"(causality="parameter" variability="tunable")",
                    "1") +
           variable(version, "Float64", "level", 3, kOutput + R"( initial="exact")", "0") +
           variable(version, "Float64", "clock", 4, "") +
           variable(version, "Float64", "flow", 8, kInput, "0");
}

Files probe(int version, const std::string& variables) {
    return {{"modelDescription.xml",
             fmt::format("<fmiModelDescription fmiVersion=\"{}.0\" {}=\"{{probe}}\">\n"
                         "<CoSimulation modelIdentifier=\"probe\"/>\n"
                         "<DefaultExperiment stepSize=\"0.5\"/>\n"
                         "<ModelVariables>\n{}</ModelVariables>\n</fmiModelDescription>\n",
                         version, version == 2 ? "guid" : "instantiationToken", variables)},
            {"binaries/linux64/probe.so", probeBinary()},
            {"binaries/x86_64-linux/probe.so", probeBinary()},
            {"binaries/aarch64-linux/probe.so", probeBinary()},
            {"resources/number.txt", "42"}};
}

void writeSchedule(const Sandbox& box, const std::string& keys) {
    box.write("retick.json", R"({"chain": [{"use": "replay"}, {"use": "fmu", )" + keys +
                                 R"(}, {"use": "validate"}]})");
}

void checkRun(const Run& run, int status, const std::vector<std::string>& parts = {}) {
    INFO(run.all());
    CHECK(run.status == status);
    for (const std::string& part : parts) {
        INFO(part);
        CHECK(run.all().find(part) != std::string::npos);
    }
}

void replace(std::string& text, const std::string& from, const std::string& to) {
    text.replace(text.find(from), from.size(), to);
}

}  // namespace

TEST_CASE("An FMU's inputs drive the step that starts at their tick, or the one that ends there",
          "[fmu]") {
    const int version = GENERATE(2, 3);
    const Sandbox box;
    writeZip(box, "m.fmu", probe(version, integrator(version)));
    const std::string start = version == 2 ? "instantiate setup " : "instantiate ";
    box.write("m.csv", "time,flow,level\n0,2,0\n0.5,4,1\n1,8,3\n");
    checkRun(box.run("PROBE_CALLS=$PWD/before retick check m.fmu"), 0);
    CHECK(box.read("before") ==
          start + "enter set exit get set step get set step get set terminate free ");

    writeSchedule(box, R"("sample": "after")");
    checkRun(box.run("retick check"), 1, {"tick 1", "observed level(2.0)"});
    box.write("m.csv", "time,flow,level\n0,2,0\n0.5,4,2\n1,8,6\n");
    checkRun(box.run("PROBE_CALLS=$PWD/after retick check"), 0);
    CHECK(box.read("after") ==
          start + "enter set exit get set step get set step get terminate free ");
    CHECK(std::filesystem::is_empty(box.temporaryFolder()));
}

TEST_CASE("An FMU is freed when its trace diverges", "[fmu]") {
    const Sandbox box;
    writeZip(box, "m.fmu", probe(3, integrator(3)));
    std::string trace = "level\n";
    for (int tick = 0; tick < 3000; ++tick) {
        trace += "1\n";
    }
    box.write("m.csv", trace);
    checkRun(box.run("PROBE_CALLS=$PWD/calls retick check m.fmu"), 1);
    CHECK(box.read("calls").ends_with("terminate free "));
}

TEST_CASE("The debugger's gdb command stops in an FMU's step, after retick has ended", "[fmu]") {
    if (!available("gdb")) {
        return;
    }
    const Sandbox box;
    writeZip(box, "m.fmu", probe(3, integrator(3)));
    box.write("m.csv", "flow,level\n2,0\n4,1\n8,0\n");
    checkRun(box.run("command=$(echo 'why level' | retick debug m.fmu | grep '^ *gdb ')\n"
                     "echo 'print time' | DEBUGINFOD_URLS= eval \"$command\""),
             0, {"fmi3DoStep", "$1 = 0.5"});
}

TEST_CASE("Each type of FMI 3 passes through an FMU exactly", "[fmu]") {
    const std::vector<std::array<std::string, 4>> types = {
        {"Float32", "0.5", "0.1", "0.10000001"},
        {"Float64", "-INF", "5e-324", "0"},
        {"Int8", "-1", "-128", "127"},
        {"UInt8", "1", "255", "254"},
        {"Int16", "2", "-32768", "0"},
        {"UInt16", "3", "65535", "255"},
        {"Int32", "4", "-2147483648", "0"},
        {"UInt32", "5", "4294967295", "65535"},
        {"Int64", "6", "9007199254740993", "9007199254740992"},
        {"UInt64", "7", "18446744073709551615", "18446744073709551614"},
        {"Boolean", "false", "true", "false"},
        {"String", "one", "twö", "two"},
        {"Binary", "00ff", "6100620a", "61"},
        {"Enumeration", "1", "4294967296", "0"}};
    std::string variables;
    std::array<std::string, 4> inputs;
    std::array<std::string, 4> outputs;
    for (int index = 0; const auto& type : types) {
        variables += echoed(3, type[0], type[0], index++, type[1]);
        for (std::size_t row = 0; row < type.size(); ++row) {
            inputs[row] += "," + type[row];
            outputs[row] += "," + type[row] + (row == 0 ? "_" : "");
        }
    }
    const Sandbox box;
    writeZip(box, "m.fmu", probe(3, variables));
    box.write("m.starts.csv", fmt::format("time{}\n0{}\n", outputs[0], outputs[1]));
    const std::string head =
        fmt::format("time{}{}\n0{}{}\n", inputs[0], outputs[0], inputs[2], outputs[2]);
    box.write("m.csv",
              head + fmt::format("0.5{}{}\n1{}{}\n", inputs[3], outputs[2], inputs[3], outputs[3]));
    checkRun(box.run("retick check m.fmu"), 0, {"2 passed", "56 values"});

    box.write("m.csv", head + fmt::format("0.5{}{}\n", inputs[3], outputs[3]));
    const Run run = box.run("retick check m.fmu --json -");
    for (const auto& type : types) {
        checkRun(run, 1, {'"' + type[0] + "_\""});
    }
    checkRun(box.run("retick record m.fmu --random 20 --seed 1 && retick check m.eso"), 0);
    box.write("m.csv", "Binary,Binary_\nabc,abc\n");
    checkRun(box.run("retick check m.fmu"), 2, {"pairs of hexadecimal digits"});
    box.write("m.csv", "Int8,Int8_\n128,128\n");
    checkRun(box.run("retick check m.fmu"), 2, {"Int8(128) does not fit"});
}

TEST_CASE("Each type of FMI 2 passes through an FMU, and is recorded", "[fmu]") {
    const Sandbox box;
    writeZip(
        box, "m.fmu",
        probe(2, echoed(2, "Boolean", "a", 0, "true") + echoed(2, "Float64", "r", 1, "1") +
                     echoed(2, "Boolean", "b", 2, "0") + echoed(2, "Int32", "i", 3, "-7") +
                     echoed(2, "String", "s", 4, "x y") + echoed(2, "Enumeration", "e", 5, "2")));
    box.write("m.csv",
              "b,a_,r_,b_,i_,s_,e_\ntrue,true,1,true,-7,x y,2\nfalse,true,1,true,-7,x y,2\n"
              "false,true,1,false,-7,x y,2\n");
    checkRun(
        box.run(
            "retick record m.fmu --random 50 --seed 1 --trace-file m.eso && retick check m.fmu"),
        0, {"2 passed", "53 ticks"});
}

TEST_CASE("A schedule sets an FMU's parameters and start values", "[fmu]") {
    const int version = GENERATE(2, 3);
    const Sandbox box;
    writeZip(box, "m.fmu", probe(version, integrator(version)));
    writeSchedule(
        box, R"("step": 2, "parameters": {"gain": 3, "level": 10, "flow": 5}, "inner": "clock")");
    box.write("m.csv", "time,level,clock\n0,10,0\n2,40,2\n");
    checkRun(box.run("retick check"), 0, {"4 values"});
    writeSchedule(box, R"("tunable": ["gain"])");
    box.write("m.csv", "gain,flow,level\n2,1,0\n6,1,1\n0,1,4\n");
    checkRun(box.run("retick check"), 0);

    const std::map<std::string, std::string> refusals = {
        {R"("parameters": {"gian": 3})", "did you mean 'gain'?"},
        {R"("parameters": {"gain": "high"})", "'gain' is a real"},
        {R"("parameters": {"clock": 1})", "'clock' cannot be set"},
        {R"("parameters": {"gain": -1})", "the gain is negative"},
        {R"("tunable": ["level"])", "'level' is no tunable parameter"},
        {R"("inner": ["flow"])", "'flow' is an input"},
        {R"("step": 0)", "above 0"}};
    box.write("m.csv", "level\n0\n");
    for (const auto& [keys, message] : refusals) {
        writeSchedule(box, keys);
        checkRun(box.run("retick check"), 2, {message});
    }
}

TEST_CASE("A structural parameter sizes an FMU's arrays", "[fmu]") {
    const Sandbox box;
    const std::string shape = R"(<Dimension valueReference="2"/><Dimension start="2"/>)";
    writeZip(box, "m.fmu",
             probe(3, fmt::format(R"(
        <UInt64 name="rows" valueReference="2" causality="structuralParameter" start="2"/>
        <Int16 name="u" valueReference="120" causality="input" start="1 2 3 4">{0}</Int16>
        <Int16 name="y" valueReference="220" causality="output">{0}</Int16>)",
                                  shape) +
                          echoed(3, "Int16", "k", 0, "9")));
    box.write("m.csv", "y,k_\n1 2 3 4,9\n\"[[1,2],[3,4]]\",9\n");
    checkRun(box.run("retick check m.fmu"), 0);
    writeSchedule(box, R"("parameters": {"rows": 3})");
    checkRun(box.run("retick check"), 2, {"the input 'u' has no column"});
    box.write("m.csv", "u,y,k_\n1 2 3 4 5 6,1 2 3 4 5 6,9\n0 0 0 0 0 0,1 2 3 4 5 7,9\n");
    checkRun(box.run("PROBE_CALLS=$PWD/calls retick check"), 1,
             {"tick 1", "observed y([[1,2],[3,4],[5,6]])"});
    CHECK(box.read("calls").starts_with("instantiate configure set configured enter "));
}

TEST_CASE("An FMU's sparse input file is interpolated or held, and times are checked", "[fmu]") {
    const Sandbox box;
    writeZip(box, "m.fmu",
             probe(3, echoed(3, "Float64", "r", 0, "0") + echoed(3, "Int32", "i", 1, "0")));
    box.write("retick.json", R"({"chain": [{"use": "replay", "file": "{stem}_in.csv"},
        {"use": "replay", "file": "{stem}_out.csv"},
        {"use": "fmu", "step": 0.25, "sample": "after"}, {"use": "validate"}]})");
    box.write("m_in.csv", "time,r,i\n0,0,1\n0.5,2,5\n");
    box.write("m_out.csv", "time,r_,i_\n0,0,1\n0.25,1,1\n0.5000000000000001,2,5\n0.75,2,5\n");
    checkRun(box.run("retick check"), 0, {"4 ticks"});
    box.write("m_out.csv", "time,r_,i_\n0,0,1\n0.3,1,1\n");
    checkRun(box.run("retick check"), 2, {"m_out.csv:3"});
}

TEST_CASE("Each trace gets a fresh FMU that finds its resources", "[fmu]") {
    const int version = GENERATE(2, 3);
    const Sandbox box;
    writeZip(box, "m.fmu",
             probe(version, variable(version, "Int32", "instances", 6, kOutput) +
                                variable(version, "Int32", "resource", 7, kOutput)));
    const std::string trace = "! reset;\n% Output: instances(1) resource(42)\n;\n";
    box.write("m.eso", trace + trace);
    checkRun(box.run("mkdir 'a b%ü' && TMPDIR=\"$PWD/a b%ü\" retick check m.fmu -j 1"), 0,
             {"2 passed"});
}

TEST_CASE("An FMU's failure is an error at the tick that its step ends in", "[fmu]") {
    const int version = GENERATE(2, 3);
    const Sandbox box;
    writeZip(
        box, "m.fmu",
        probe(version, integrator(version) + variable(version, "Int32", "fault", 5, kInput, "0")));
    const auto runWith = [&](int fault, const std::string& rest = "") {
        box.write("m.csv", fmt::format("fault,level\n0,0\n{},0\n0,0\n{}", fault, rest));
        return box.run(fmt::format("retick check m.fmu --timeout {}", fault == 5 ? 1 : 60));
    };
    checkRun(runWith(1), 0);
    checkRun(runWith(1, "0,1\n"), 1, {"tick 3", "the valve is worn"});
    checkRun(runWith(2), 2, {"tick 2", "DoStep returned Error: the valve is 100%s stuck"});
    checkRun(runWith(3), 2, {"tick 2", "DoStep returned Discard: the step is too long"});
    checkRun(runWith(4), 2, {"tick 2", "SIGABRT"});
    checkRun(runWith(5), 2, {"tick 2", "timed out"});
    checkRun(runWith(6), 2, {"tick 2", "exited with status 0"});
    checkRun(runWith(7), 0);
    checkRun(runWith(7, "0,0\n"), 2, {"tick 3", "ended the simulation at time 1"});
    checkRun(runWith(8), 2, {"tick 2", "ended the simulation at time 0.75"});
    CHECK(std::filesystem::is_empty(box.temporaryFolder()));
}

TEST_CASE("An FMU that cannot be run is refused with the reason", "[fmu]") {
    const Sandbox box;
    box.write("m.csv", "level\n0\n");
    const Files good = probe(3, integrator(3));
    const auto refuses = [&](const Files& files, const std::string& message,
                             const std::string& link = {}) {
        writeZip(box, "m.fmu", files, link);
        checkRun(box.run("retick check m.fmu"), 2, {message});
        CHECK(std::filesystem::is_empty(box.temporaryFolder()));
    };
    const std::vector<std::array<std::string, 3>> edits = {
        {"<CoSimulation", "<ModelExchange", "is for model exchange only"},
        {"\"3.0\"", "\"1.0\"", "is for FMI 1.0"},
        {"{probe}", "{other}", "could not be instantiated: wrong token"},
        {"stepSize", "stopTime", "gives no step size"},
        {"</ModelVariables>", "", "this is not valid XML"},
        {"start=\"1\"", "start=\"one\"",
         "m.fmu/modelDescription.xml:5:2: error: 'start' has 'one'"},
        {"\"clock\"", "\"gain\"", "two variables are named 'gain'"},
        {"<Float64", "<Real", "<Real> is no type of FMI 3"},
        {"\"probe\"", "\"../../probe\"", "no binary for this platform"},
        {"</ModelVariables>",
         R"(<Int8 name="y" valueReference="9" causality="output"><Dimension start="4294967297"/></Int8>
            </ModelVariables>)",
         "the array 'y' has more than"}};
    for (const auto& [from, to, message] : edits) {
        Files files = good;
        replace(files["modelDescription.xml"], from, to);
        refuses(files, message);
    }
    for (const char* path : {"../out", "resources/../../out", "/out", "resources\\..\\..\\out"}) {
        Files files = good;
        files[path] = "x";
        refuses(files, "a path that leaves its folder");
    }
    Files files = good;
    files["./resources/number.txt"] = "42";
    writeZip(box, "m.fmu", files);
    checkRun(box.run("retick check m.fmu"), 0);
    files["./resources/number.txt"] = "43";
    refuses(files, "two different files named 'resources/number.txt'");
    files = good;
    files["resources/up"] = "../..";
    refuses(files, "a link that leaves its folder", "resources/up");
    files = good;
    files["binaries/x86_64-linux/probe.so"] = files["binaries/aarch64-linux/probe.so"] = "MZ";
    refuses(files, "cannot load the FMU's binary");
    const std::string& description = good.at("modelDescription.xml");
    refuses({{"modelDescription.xml", description}, {"binaries/x86_64-windows/probe.dll", ""}},
            "it is built for x86_64-windows");
    refuses({{"m/modelDescription.xml", description}}, "zip what is in the folder");

    writeZip(box, "m.fmu", good);
    std::string bytes = box.read("m.fmu");
    box.write("m.fmu", bytes.substr(0, bytes.size() / 2));
    checkRun(box.run("retick check m.fmu"), 2, {"cannot open the FMU"});
    bytes[500] = static_cast<char>(~bytes[500]);
    box.write("m.fmu", bytes);
    checkRun(box.run("retick check m.fmu"), 2, {"cannot unpack"});
}

TEST_CASE("The tank example closes a loop, and notices a change on either side", "[fmu]") {
    const Sandbox box;
    box.copy("examples/tank");
    checkRun(box.run("retick check"), 0, {"1 passed"});
    checkRun(box.run("sed -i 's/AREA = 2/AREA = 4/' plant/tank.c && retick check"), 1,
             {"tick 1", "observed level(0.25)"});
    checkRun(box.run("sed -i 's/AREA = 4/AREA = 2/' plant/tank.c && "
                     "sed -i 's/level >= /level > /' pump.c && retick check"),
             1, {"tick 4", "observed pump(true)"});
}

}  // namespace retick::test
