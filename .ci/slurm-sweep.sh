#!/usr/bin/env bash
# Starts a real Slurm, runs a sweep through the script that `oddsmith init --slurm` writes, kills one
# job midway, fills in what is missing, and compares the result with a plain build. Then it tries the
# options and the sizes at which Slurm behaves otherwise. Needs root.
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
# The small max_array_tasks makes the script submit several arrays.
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
SchedulerParameters=batch_sched_delay=0,sched_interval=1,max_array_tasks=4
SlurmdParameters=config_overrides
MaxArraySize=5000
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

# This stands in for the program, and notes how it is called.
cat >noting <<EOF
#!/bin/sh
echo "\$*" >>"$PWD/calls"
exec "$ODDSMITH" "\$@"
EOF
chmod +x noting
printf '[[table]]\nname = "t"\nmodel = "dealer"\n' >small.toml
ODDSMITH=$PWD/noting ./oddsmith-slurm.sh --shards 2 --parts -x --out -y --wait small.toml \
  -- --exclusive --quiet 2>third.log || fail "the run with --exclusive and --quiet failed"
[[ -s ./-y/small/t.csv ]] || fail "a folder whose name starts with a dash was not written"
[[ $(grep --count -- '--jobs 2 ' calls) == 3 ]] || fail "a job with the whole node did not use both its cores"
echo "Slurm gave whole nodes to a sweep, and it used them"

# This notes when each shard runs, and is slow enough that two would meet.
cat >lingering <<EOF
#!/bin/sh
[ "\$1" != build ] || { echo in >>"$PWD/turns"; sleep 1; echo out >>"$PWD/turns"; }
exec "$ODDSMITH" "\$@"
EOF
chmod +x lingering
SBATCH_ARRAY_INX=1-2 ODDSMITH=$PWD/lingering ./oddsmith-slurm.sh --shards 5 --throttle 1 --parts slow --wait small.toml \
  2>throttled.log || fail "the throttled run failed"
[[ $(uniq turns | wc --lines) == 10 ]] || fail "two shards ran at once under --throttle 1"
echo "Slurm ran one shard at a time, over two arrays"

wait_until is_queue_empty
sed --in-place 's/,max_array_tasks=4//' slurm.conf
scontrol reconfigure
has_large_arrays() { [[ $(scontrol show config) != *max_array_tasks* ]]; }
wait_until has_large_arrays
./oddsmith-slurm.sh --shards 3000 --parts many small.toml -- --hold 2>fourth.log || fail "3,000 shards were refused"
[[ $(squeue --noheader --array | wc --lines) == 3001 ]] || fail "the queue does not hold 3,000 shards and the merge"
! ./oddsmith-slurm.sh --shards 3000 --parts many small.toml 2>fifth.log || fail "a queued sweep was submitted again"
echo "Slurm took 3,000 shards"
