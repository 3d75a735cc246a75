// Shards, merge, --rerun, and Slurm on a one-node cluster that the test starts itself.
#include <list>

#include "components/process/process.h"
#include "tests/support/processes.h"
#include "tests/support/suite.h"

namespace retick::test {
namespace {

void writeMixedSuite(const Sandbox& box) {
    for (int model = 0; model < 12; ++model) {
        writePair(box, fmt::format("d{}/m {}", model % 2, model),
                  model % 5 == 0 ? std::string(kGoodTrace) + kBadTrace : kGoodTrace);
    }
    box.write("d1/untraced.s", kEcho);
    box.write(
        "d1/retick.json",
        scheduleText(
            R"(, "ignore": ["B", "typo"])",
            R"(, "exclude": "untraced.s", "expect": [{"match": "m 5.s", "verdict": "fail"}])"));
    box.write("d0/orphan.eso", kGoodTrace);
}

constexpr const char* kFourShards =
    "for i in 0 1 2 3; do retick check --shard $i/4 --json s$i.json; done >/dev/null";

constexpr const char* kClusterSetUp = R"sh(set -e
chmod 755 ..; mkdir .slurm; cd .slurm; mkdir state spool
read -r controller node < <(python3 -c '
import socket
held = [socket.create_server(("127.0.0.1", 0)) for _ in range(2)]
print(*(one.getsockname()[1] for one in held))')
cat >slurm.conf <<END
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=$controller
SlurmdPort=$node
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$PWD/socket
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldPidFile=$PWD/controller.pid
SlurmdPidFile=$PWD/node.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
ReturnToService=2
NodeName=$(hostname -s) NodeAddr=127.0.0.1 CPUs=4
PartitionName=all Nodes=ALL Default=YES State=UP
END
/usr/sbin/mungekey -c -k key
)sh";

/// The daemons listen on loopback only, and end with this object.
class Cluster {
public:
    explicit Cluster(const Sandbox& box) : box_(box), folder_(box.path(".slurm")) {
        expect(box, kClusterSetUp, 0);
        start({"/usr/sbin/munged", "--foreground", "--key-file=" + folder_ + "/key",
               "--socket=" + folder_ + "/socket", "--pid-file=" + folder_ + "/munge.pid",
               "--seed-file=" + folder_ + "/seed"});
        REQUIRE(becomesTrue([&] { return std::filesystem::exists(folder_ + "/socket"); }));
        start({"/usr/sbin/slurmctld", "-D", "-c"});
        start({"/usr/sbin/slurmd", "-D"});
        expect(box,
               in("for i in $(seq 300); do sinfo -h -o %T | grep -qx idle && exit; sleep 0.1; "
                  "done; exit 1"),
               0);
    }

    ~Cluster() {
        while (!daemons_.empty()) {
            daemons_.pop_back();
        }
    }

    Cluster(const Cluster&) = delete;
    Cluster& operator=(const Cluster&) = delete;

    std::string in(std::string_view command) const {
        return fmt::format("export SLURM_CONF='{}/slurm.conf' HOME='{}'; {}", folder_,
                           box_.temporaryFolder().string(), command);
    }

private:
    void start(std::vector<std::string> daemon) {
        // Nothing reads the daemons' pipes, so they log to a file.
        daemon.insert(daemon.begin(), {"sh", "-c", R"(exec "$@" >>log 2>&1)", "sh"});
        daemons_.emplace_back(Command{daemon, folder_, {"SLURM_CONF=" + folder_ + "/slurm.conf"}});
    }

    const Sandbox& box_;
    std::string folder_;
    std::list<Process> daemons_;
};

}  // namespace

TEST_CASE("merged shards give the result of one process", "[shards]") {
    const Sandbox box;
    writeMixedSuite(box);
    const Run whole = expect(box, "retick check --json whole.json", 2,
                             "no model of this schedule has a signal 'typo'");
    box.run(kFourShards);
    const Run merged =
        expect(box, "retick merge s3.json s0.json s2.json s1.json --json merged.json", 2);
    CHECK(box.read("merged.json") == box.read("whole.json"));
    CHECK(merged.out.substr(0, merged.out.rfind(" in ")) ==
          whole.out.substr(0, whole.out.rfind(" in ")));
}

TEST_CASE("shards are balanced by the size of their traces", "[shards]") {
    const Sandbox box;
    std::string large;
    for (int trace = 0; trace < 10000; ++trace) {
        large += kGoodTrace;
    }
    writePair(box, "a", large);
    for (const char* stem : {"b", "c", "d", "e"}) {
        writePair(box, stem);
    }
    CHECK(verdictsOf(box, "--shard 1/2") == "b.eso:pass c.eso:pass d.eso:pass e.eso:pass");
}

TEST_CASE("merge refuses shards that are not the whole of one suite", "[shards]") {
    const Sandbox box;
    writePair(box, "a");
    writePair(box, "b");
    box.run(kFourShards);
    expect(box, "retick merge s?.json", 0, "2 passed");
    expect(box, "retick merge s0.json s1.json s3.json", 2, "1 of 4 shards missing: 2");
    expect(box, "retick merge s?.json s1.json", 2, "repeated");
    expect(box, "head -c -4 s0.json >cut.json; retick merge cut.json s[123].json", 2, "cut off");
    expect(box, ": >empty.json; retick merge empty.json s[123].json", 2, "empty.json");
    expect(box, "retick check --shard 0/3 --json o.json; retick merge s[123].json o.json", 2,
           "one of 3 shards");
    expect(box, "retick check --json o.json; retick merge s[123].json o.json", 2, "whole run");
    expect(box,
           "sed -i 's/+ 1/+ 2/' b.s; retick check --shard 0/4 --json o.json; retick merge "
           "s[123].json o.json",
           2, "another suite");
    expect(box,
           "for i in 0 1; do retick check --filter x --shard $i/2 --json n$i.json || exit 9; done; "
           "retick merge n?.json",
           2, "nothing was checked");
}

TEST_CASE("a suite is the same to any number of threads, and no change to it is missed",
          "[shards]") {
    const Sandbox box;
    for (int model = 0; model < 600; ++model) {
        writePair(box, fmt::format("d{}/e{}/m{}", model % 3, model % 7, model));
    }
    writePair(box, "z", "% " + std::string(200'000, '.') + "\n" + kGoodTrace);
    expect(box,
           "ln -s ../d1 d0/link; ln -s .. d2/back; retick check --shard 0/2 -j 1 --json 0.json; "
           "retick check --shard 1/2 -j 4 --json 1.json; retick merge 0.json 1.json",
           0, "601 passed");
    for (const char* edit : {"'s/N(1)/N(2)/' z.eso", "'s/+ 1/+ 2/' d2/e4/m599.s"}) {
        expect(
            box,
            fmt::format("retick check --shard 0/2 --json 0.json; sed -i {}; retick check --shard "
                        "1/2 --json 1.json; retick merge 0.json 1.json",
                        edit),
            2, "another suite");
    }
}

TEST_CASE("a rerun takes just what did not pass, and misses none of it", "[shards]") {
    const Sandbox box;
    writePair(box, "a");
    writePair(box, "b", std::string(kGoodTrace) + kBadTrace + kGoodTrace);
    writePair(box, "c", kBadTrace);
    expect(box, "retick check --json first.json", 1);
    CHECK(verdictsOf(box, "--rerun first.json") == "b.eso:fail c.eso:fail");
    CHECK(verdictsOf(box, "--rerun first.json --filter a.s --filter b.s") == "b.eso:fail");
    expect(box, "retick check --rerun first.json --filter typo --filter b.s", 2,
           "'typo' selects no");
    writePair(box, "b", std::string(kGoodTrace) + kGoodTrace);
    writePair(box, "c");
    expect(box, "retick check --rerun first.json --json second.json", 0, "2 passed");
    expect(box, "retick check --rerun second.json", 2, "nothing failed");
    expect(box, "rm c.*; retick check --rerun first.json", 2, "c.s");
}

TEST_CASE("Slurm runs the shards, runs a lost one again, and is cancelled by Ctrl-C", "[slurm]") {
    if (!available("sbatch")) {
        return;
    }
    const Sandbox box;
    writeMixedSuite(box);
    const Cluster cluster(box);
    expect(box, "retick check d0 d1 --json whole.json", 2);
    expect(
        box,
        cluster.in("retick check d0 d1 --on slurm --shards 3 --sbatch=--time=5 --json slurm.json"),
        2, "submitted 3 shards");
    CHECK(box.read("slurm.json") == box.read("whole.json"));
    expect(box, cluster.in("retick check d0 --on slurm --sbatch=--partition=none"), 2,
           "invalid partition");

    writePair(box, "q/m", "A\n% Output: B\n;\n");
    expect(box, "retick mutate q --min-score 100 --json here.json", 1);
    expect(box, cluster.in("retick mutate q --min-score 100 --on slurm --shards 2 --json far.json"),
           1, "submitted 2 shards");
    CHECK(box.read("far.json") == box.read("here.json"));

    box.write("p/m.eso", "A\n% Output: A\n;\n");
    box.write("p/m.sh",
              R"(if mkdir cancelled; then scancel "$SLURM_JOB_ID"; sleep 60; fi; exec cat)");
    const std::string check =
        "retick check p --ext sh --exec 'sh {model}' --timeout 100 --on slurm";
    CHECK_THAT(expect(box, cluster.in(check), 0, "1 passed").err,
               contains("submitted 1 lost shard again"));

    box.write("p/m.sh", R"(scancel "$SLURM_JOB_ID"; sleep 60)");
    expect(box, cluster.in(check), 2, "shard 0/1 was lost twice");

    box.write("p/m.sh", "echo $$ >started.new; mv started.new started; exec sleep 100");
    expect(
        box,
        cluster.in(
            "set -m; " + check +
            " & while kill -0 $! && [ ! -e started ]; do sleep 0.05; done; kill -INT $!; wait $!"),
        2, "interrupted");
    CHECK(endsSoon(std::stoi(box.read("started"))));
    CHECK(becomesTrue([&] { return box.run(cluster.in("squeue -h")).out.empty(); }));
    CHECK(std::filesystem::is_empty(box.temporaryFolder()));
}

}  // namespace retick::test
