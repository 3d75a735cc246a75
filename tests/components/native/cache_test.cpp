#include "tests/components/native/native_support.h"

namespace retick::test {
namespace {

/// A model whose output is VALUE, with a cache of its own and a compiler that counts its links.
struct Project {
    Project() {
        box.write("m.c", "#include \"value.h\"\nint out;\nvoid step(void) { out = VALUE; }\n");
        box.write("second/value.h", "#define VALUE 1\n");
        box.write("m.eso", "! reset; % Output: out(1);");
        box.write("mycc",
                  "#!/bin/bash\n[[ $* == *--wrap=main* ]] && echo >>links\nexec cc \"$@\"\n");
        setFlags("");
        run("chmod +x mycc; mkdir first; : >links", 0);
    }

    void setFlags(const std::string& more) const {
        schedule(box, "m.c",
                 R"x({"use": "c", "step": "step()", "outputs": ["out"], "compiler": "./mycc",
                                 "flags": ["-Ifirst", "-Isecond")x" +
                     more + "]}");
    }

    std::string run(const std::string& command, int status) const {
        return output(box, "export XDG_CACHE_HOME=$PWD/.cache\n" + command, status);
    }

    std::size_t builds() const { return box.read("links").size(); }

    Sandbox box;
};

TEST_CASE("a build is used again only while all that it was made of is the same", "[cache]") {
    const Project project;
    project.run("retick check; touch m.c second/value.h; retick check", 0);
    CHECK(project.builds() == 1);

    // Neither the size nor the time of last change tells.
    project.run(
        "cp -p second/value.h old; sed -i s/1/2/ second/value.h; touch -r old second/value.h", 0);
    project.run("retick check", 1);
    project.run("cp old second/value.h; retick check", 0);
    CHECK(project.builds() == 2);

    for (const std::string hiding : {"first/value.h", "value.h"}) {
        project.box.write(hiding, "#define VALUE 3\n");
        project.run("retick check", 1);
        project.run("rm " + hiding + "; retick check", 0);
    }
    project.setFlags(R"x(, "-include", "forced.h")x");
    project.box.write("forced.h", "#define VALUE 1\n");
    project.box.write("second/value.h", "");
    project.run("retick check", 0);
    project.run("sed -i 's/exec cc/exec cc -Dout=other/' mycc; retick check", 0);
    CHECK(project.builds() == 6);
}

TEST_CASE("a build is stale once a header that it tested for comes or goes", "[cache][stale]") {
    const auto [test, header, builds] = GENERATE(table<std::string, std::string, std::size_t>(
        {{"#if __has_include(\"opt.h\")", "second/opt.h", 2},
         {"#if __has_include ( <opt.h> )", "first/opt.h", 2},
         {"#define OPT \"opt.h\"\n#if __has_include(OPT)", "second/opt.h", 3}}));
    const Project project;
    project.box.write("second/value.h",
                      test + "\n#define VALUE 2\n#else\n#define VALUE 1\n#endif\n");
    project.run("retick check", 0);
    project.run("touch " + header + "; retick check", 1);
    project.run("rm " + header + "; retick check", 0);
    CHECK(project.builds() == builds);
}

TEST_CASE("a build is stale once a header appears wherever the compiler looks first",
          "[cache][stale]") {
    const auto [flags, setUp, hiding] = GENERATE(table<std::string, std::string, std::string>(
        {{"", "mkdir -p env/{a,b}; mv second/value.h env/b; export CPATH=env/a:env/b",
          "env/a/value.h"},
         {R"(, "@options")", "mv second b; echo -Ia -Ib >options", "a/value.h"},
         {"",
          "mkdir -p second/a/b/c; mv second/value.h second/a/b/c; sed -i s,value,a/b/c/value, m.c",
          "first/a/b/c/value.h"},
         {"", R"(mkdir ../far; mv m.c ../far; echo '#include "../far/m.c"' >m.c)",
          "../far/value.h"}}));
    const Project project;
    project.setFlags(flags);
    project.run(setUp + "\nhiding=" + hiding + R"(
        retick check && retick check && [[ $(wc -l <links) == 1 ]] || exit 9
        mkdir -p "${hiding%/*}"; echo '#define VALUE 2' >"$hiding"; retick check)",
                1);
}

TEST_CASE("a build is stale once a library appears where the linker looks first",
          "[cache][stale]") {
    const auto [flags, hide] = GENERATE(table<std::string, std::string>(
        {{R"("-Lfirst", "-Lsecond")", "ar rc first/libv.a v.o"},
         {R"("-Wl,-L,first", "-Wl,-Lsecond")", "ar rc first/libv.a v.o"},
         {R"("-Lsecond", "-Wl,-rpath,second")", "cc -shared v.o -o second/libv.so"}}));
    const Project project;
    project.box.write("second/value.h", "int value(void);\n#define VALUE value()\n");
    project.box.write("v.c", "int value(void) { return N; }\n");
    project.setFlags(", " + flags + R"(, "-lv")");
    project.run("cc -DN=1 -c v.c && ar rc second/libv.a v.o && retick check && retick check", 0);
    CHECK(project.builds() == 1);
    project.run("cc -DN=2 -fPIC -c v.c && " + hide + " || exit 9; retick check", 1);
}

TEST_CASE("a build is stale once a link on the way to a system header changes", "[cache][stale]") {
    const auto [before, after] = GENERATE(table<std::string, std::string>(
        {{"ln -s a current", "ln -sfn b current"},
         {"mkdir current; ln -s ../a/value.h current", "ln -sf ../b/value.h current"}}));
    const std::string compiler = GENERATE("cc", "clang");
    if (!available(compiler)) {
        return;
    }
    const Project project;
    project.box.write("b/value.h", "#define VALUE 2\n");
    project.setFlags(R"(, "-isystem", "{dir}/current")");
    project.run("sed -i 's/exec cc/exec " + compiler + "/' mycc; mv second a; " + before, 0);
    project.run("retick check && retick check", 0);
    CHECK(project.builds() == 1);
    project.run(after + "; retick check", 1);
}

TEST_CASE("a build is not kept if it links a thin archive", "[cache][stale]") {
    const Project project;
    project.box.write("second/value.h", "int value(void);\n#define VALUE value()\n");
    project.box.write("v.c", "int value(void) { return N; }\n");
    project.setFlags(R"(, "-Lsecond", "-lv")");
    project.run("cc -DN=1 -c v.c && ar rcsT second/libv.a v.o && retick check", 0);
    project.run("cc -DN=2 -c v.c; retick check", 1);
}

TEST_CASE("a linker's map is no source of the build", "[cache]") {
    const Project project;
    project.box.write("out.map", "");
    project.setFlags(R"(, "-Wl,-Map=out.map")");
    project.run("retick check && retick check", 0);
    CHECK(project.builds() == 1);
}

TEST_CASE("a build is not kept if its assembler reads a file", "[cache][stale]") {
    const Project project;
    project.box.write("second/value.h", R"(__asm__(".data\ntable: .incbin \"table\"\n.text");
                                           extern char table[];
                                           #define VALUE table[0])");
    project.run(R"(printf '\1' >table; retick check)", 0);
    project.run(R"(printf '\2' >table; retick check)", 1);
}

TEST_CASE("a build is stale once the script of its compiler changes", "[cache][stale]") {
    const Project project;
    project.box.write("second/value.h", "");
    project.box.write("script", "exec ./mycc -DVALUE=1 \"$@\"\n");
    project.run(
        R"(sed -i 's|"./mycc"|["sh", "script"]|' retick.json; retick check && retick check)", 0);
    CHECK(project.builds() == 1);
    project.run("sed -i s/=1/=2/ script; retick check", 1);
}

TEST_CASE("runs at the same time share one build", "[cache]") {
    const Project project;
    project.run(R"(for _ in {1..8}; do retick check & ids+=($!); done
                   for id in "${ids[@]}"; do wait "$id" || exit 1; done)",
                0);
    CHECK(project.builds() == 1);
}

TEST_CASE("the cache is usable after a kill at any step of a build", "[cache]") {
    const Project project;
    // The compiler's nth call writes half of a file and has retick killed.
    project.box.write("mycc", R"(#!/bin/bash
        echo >>calls
        if (($(wc -l <calls) == ${FATAL:-0})); then
            while (($#)); do [[ $1 == -o ]] && echo half >"$2"; shift; done
            echo $$ >compiler; kill -9 $PPID; exec sleep 100
        fi
        exec cc "$@")");
    project.run(R"(
        for step in {1..30}; do
            : >calls
            FATAL=$step retick check && break
            for _ in {1..500}; do grep -qs '^State:.[^Z]' /proc/$(<compiler)/status || continue 2; sleep 0.02; done
            exit 8
        done
        ((step > 4)) && retick check && [[ -z $(ls .cache/retick/making) ]])",
                0);
    project.run("sed -i s/1/2/ second/value.h; retick check", 1);
    CHECK(std::filesystem::is_empty(project.box.temporaryFolder()));
}

TEST_CASE("the cache is right after a kill at a random moment of a build", "[cache]") {
    const Project project;
    project.run(R"x(
        RANDOM=1
        for value in {2..13}; do
            start=${EPOCHREALTIME/./}
            echo "#define VALUE $value" >second/value.h
            retick check & sleep "$((RANDOM % 100 * ${took:-0} / 100))e-6"; kill -9 $!; wait
            retick check | grep -q "observed out($value)" || exit 9
            took=${took:-$((${EPOCHREALTIME/./} - start))}
        done)x",
                0);
}

TEST_CASE("a damaged or unusable cache costs only a build", "[cache]") {
    const Project project;
    project.run("retick check", 0);
    project.run("truncate -s 100 .cache/retick/builds/*/*/worker; retick check", 0);
    project.run("truncate -s -2 .cache/retick/builds/*/*/manifest; retick check", 0);
    project.run("XDG_CACHE_HOME=$PWD/m.c retick check", 0);
    CHECK(project.builds() == 4);
    CHECK(std::filesystem::is_empty(project.box.temporaryFolder()));
}

TEST_CASE("the cache stays within its limit, and keeps what was used last", "[cache]") {
    const Project project;
    project.box.write("m.c",
                      "char ballast[300000] = {1};\nint out;\nvoid step(void) { out = 1; }\n");
    for (int build = 0; build < 6; ++build) {
        project.setFlags(", \"-DN=" + std::to_string(build) + '"');
        CHECK(std::stoi(project.run(
                  "RETICK_CACHE_MB=1 retick check >log && du -sk --apparent-size .cache", 0)) <
              1100);
    }
    project.run("retick check", 0);
    CHECK(project.builds() == 6);
    project.setFlags(R"(, "-DNEW")");
    CHECK_THAT(project.run("RETICK_CACHE_MB=lots retick check", 2), contains("RETICK_CACHE_MB"));
}

}  // namespace
}  // namespace retick::test
