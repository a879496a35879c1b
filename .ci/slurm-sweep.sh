#!/usr/bin/env bash
# Starts a real Slurm, runs a sweep through the script that `oddsmith init --slurm` writes, kills one
# job midway, fills in what is missing, and compares the result with a plain build. Needs root.
#
# usage: slurm-sweep.sh PATH_OF_ODDSMITH
set -euo pipefail

# Slurm gets a network with only loopback, and every process started here ends with this script.
if [[ ${1:-} != --inside ]]; then
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  timeout --signal KILL 600 unshare --net --mount --uts --pid --fork --kill-child --mount-proc \
    bash "$0" --inside "$(realpath "$1")" "$work"
  exit
fi
export ODDSMITH=$2 SLURM_CONF=$3/slurm.conf
cd "$3"

fail() {
  echo "slurm-sweep.sh: $1" >&2
  tail -n 20 ./*.log parts/logs/* >&2
  exit 1
}

wait_until() {
  for _ in {1..1200}; do
    "$@" && return
    sleep 0.05
  done
  fail "gave up waiting until: $*"
}

hostname localhost
ip link set lo up
# Without a second address, the resolver answers nothing.
ip address add 127.0.0.2/8 dev lo

mkdir state spool
head -c 128 /dev/urandom >munge.key
chmod 600 munge.key
munged --force --foreground --key-file munge.key --socket "$PWD/munge.socket" --pid-file munge.pid \
  --seed-file munge.seed >munge.log 2>&1 &
echo CgroupPlugin=cgroup/v1 >cgroup.conf
# The small MaxArraySize makes the script submit several arrays.
cat >slurm.conf <<EOF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$PWD/munge.socket
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MaxArraySize=4
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=localhost Default=YES State=UP
EOF
wait_until test -S munge.socket
slurmctld -D >slurmctld.log 2>&1 &
slurmd -D >slurmd.log 2>&1 &
is_idle() { [[ $(sinfo --noheader --format %t 2>/dev/null) == idle ]]; }
wait_until is_idle

"$ODDSMITH" init --quiet --slurm
cat >"a sweep.toml" <<'EOF'
[[table]]
name = "edge"
model = "blackjack"
shoes = { removed = 100, sample = 600 }
simulate = { trials = 500_000 }
grid = { decks = 6 }
EOF
sweep() { ./oddsmith-slurm.sh --shards 6 --wait "a sweep.toml"; }

sweep 2>first.log &
first=$!
wait_until test -e "parts/.a sweep.2-of-6.unfinished"
scancel --batch --signal KILL "$(squeue --noheader --array --states RUNNING --format %i | grep '_2$')"
! wait "$first" || fail "the sweep succeeded without one of its shards"
grep --quiet "2-of-6.part is missing" first.log || fail "the killed shard was not named"
is_queue_empty() { [[ -z $(squeue --noheader) ]]; }
wait_until is_queue_empty
[[ ! -e "output/a sweep" ]] || fail "an unfinished report was published"

before=$(stat --format '%n %y' parts/*.part)
sweep 2>second.log || fail "the second run failed"
grep --quiet "submitting 1 of 6 shards" second.log || fail "more than the missing shard was submitted"
[[ $(stat --format '%n %y' parts/*.[!2]-of-6.part) == "$before" ]] || fail "a finished part was written again"

"$ODDSMITH" build --quiet --out plain "a sweep.toml"
diff --recursive plain output || fail "the merged report differs from a plain build"
echo "Slurm ran the sweep, lost a shard, filled it in, and gave the bytes of a plain build"
