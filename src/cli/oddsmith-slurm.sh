#!/usr/bin/env bash
# Runs a sweep on Slurm: its shards as a job array, and the merge after them.
# Running it again submits only the shards that have no sound part yet.
set -euo pipefail

usage() {
  cat <<'EOF'
usage: oddsmith-slurm.sh [--shards N] [--parts DIR] [--out DIR] [--throttle N] [--wait] [PATH...]
                         [-- SBATCH_OPTION...]

  PATH          scenario files, or folders of them (default: scenarios)
  --shards N    how many jobs to cut the work into (default: 100)
  --parts DIR   where the parts and the jobs' logs go (default: parts)
  --out DIR     where the finished reports go (default: output)
  --max-rows N, --max-work N
                passed on to oddsmith
  --throttle N  run at most N shards at once
  --wait        wait for the merge, and exit with its status
  after --      options for every job, such as --partition, --time or --cpus-per-task

Every node must see these paths and the program. Set ODDSMITH if that is not the `oddsmith` on PATH.
EOF
}

fail() {
  echo "oddsmith-slurm.sh: $2" >&2
  exit "$1"
}

# A job that has a whole node, as under --exclusive, is told only the second of these.
threads=${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}

# Slurm runs a copy of this script for each job. Everything it needs comes as arguments.
case ${1:-} in
  --as-shard)
    program=$2 offset=$3 shards=$4
    shift 4
    exec "$program" build --jobs "$threads" --shard "$((offset + SLURM_ARRAY_TASK_ID))/$shards" "$@"
    ;;
  --as-merge)
    program=$2
    shift 2
    exec "$program" merge --jobs "$threads" "$@"
    ;;
esac

shards=100 parts=parts out=output throttle='' wait=false paths=() limits=()
while (($#)); do
  case $1 in
    --shards | --parts | --out | --throttle | --max-rows | --max-work)
      (($# > 1)) || fail 2 "$1 needs a value"
      case $1 in
        --shards) shards=$2 ;;
        --parts) parts=$2 ;;
        --out) out=$2 ;;
        --throttle) throttle=$2 ;;
        *) limits+=("$1" "$2") ;;
      esac
      shift
      ;;
    --wait) wait=true ;;
    -h | --help) usage && exit ;;
    --) shift && break ;;
    -*) fail 2 "unknown option $1; see --help" ;;
    *) paths+=("$1") ;;
  esac
  shift
done
[[ $throttle =~ ^([1-9][0-9]*)?$ ]] || fail 2 "--throttle needs a whole number, from 1"
((${#paths[@]})) || paths=(scenarios)
what=(${limits[@]+"${limits[@]}"} -- "${paths[@]}")
program=$(command -v "${ODDSMITH:-oddsmith}") || fail 2 "cannot find oddsmith; put it on PATH, or set ODDSMITH"
command -v sbatch >/dev/null || fail 2 "cannot find sbatch; run this where Slurm is installed"

# The options for sbatch. Its --quiet would hide the job's number, and its --clusters must reach the other commands too.
# It takes any unambiguous start of a long option's name, so the patterns here do too.
unset SBATCH_ARRAY_INX SBATCH_WAIT
options=() clusters=${SBATCH_CLUSTERS:-}
while (($#)); do
  case $1 in
    -Q | --quiet) shift && continue ;;
    -a* | --ar*) fail 2 "$1: the script makes the arrays; to run fewer shards at once, pass --throttle N before --" ;;
    -W | --wait) fail 2 "$1: to wait for the merge, pass --wait before --" ;;
    -J* | --job*) fail 2 "$1: the script names the jobs, to see whether a sweep is still queued" ;;
    -o* | --ou*) fail 2 "$1: the logs go to PARTS/logs; choose that folder with --parts" ;;
    -D* | --ch*) fail 2 "$1: the jobs must run where this script does; run it from that folder" ;;
    --wr*) fail 2 "$1: the script gives the jobs their commands" ;;
    -M | --cluster | --clusters) clusters=${2:-} ;;
    --cluster=* | --clusters=*) clusters=${1#*=} ;;
    -M*) clusters=${1#-M} ;;
  esac
  options+=("$1")
  shift
done

# This also checks the scenarios, so that a mistake shows here and not in a hundred logs.
missing=$("$program" missing --quiet --parts="$parts" --shards="$shards" "${what[@]}")

mkdir -p -- "$parts/logs"
logs=$(CDPATH='' cd -- "$parts/logs" && pwd -P)
name=oddsmith-$(cksum <<<"$logs" | cut -d' ' -f1)
# Without --all, squeue leaves out the jobs in hidden partitions. With --clusters, it may print their names too.
queued=$(squeue ${clusters:+"--clusters=$clusters"} --all --noheader --user "$(id -un)" --name "$name" --format %i)
if grep -q '^ *[0-9]' <<<"$queued"; then
  cancel="scancel ${clusters:+--clusters=$clusters }--name $name"
  fail 1 "jobs for $parts are still queued or running; wait for them, or run: $cancel"
fi

# An array's indices must stay under MaxArraySize, and max_array_tasks may allow fewer tasks still.
config=$(scontrol ${clusters:+"--clusters=${clusters%%,*}"} show config)
size=$(awk '$1 == "MaxArraySize" { print $3 }' <<<"$config")
most_tasks=$(sed -n 's/^SchedulerParameters.*max_array_tasks=\([0-9]*\).*/\1/p' <<<"$config")
if [[ -n $most_tasks ]] && ((most_tasks < ${size:-0})); then
  size=$most_tasks
fi
((${size:-0} > 0)) || fail 1 "this cluster does not allow job arrays"

# Reads rising shard numbers, and prints a line for each array: an offset, and indices such as 1-7,9.
# Slurm takes at most 4,096 bytes of indices, so a ragged list may need several arrays.
arrays() {
  awk -v size="$size" '
    function end_range() { if (count) list = list "," (first == last ? first : first "-" last) }
    function end_array() { if (list != "") print offset, substr(list, 2); list = "" }
    NF {
      task = $1 % size
      if (!count || $1 - task != offset || task != last + 1) {
        end_range()
        if ($1 - task != offset || length(list) > 4000) end_array()
        offset = $1 - task
        first = task
      }
      last = task
      count++
    }
    END { end_range(); end_array() }'
}

# A requeued job is held for minutes; running this script again is quicker.
submit=(sbatch --parsable --no-requeue --job-name "$name" ${options[@]+"${options[@]}"})
log_pattern=${logs//%/%%}
after='' turn=()
while read -r offset tasks; do
  answer=$("${submit[@]}" ${turn[@]+"${turn[@]}"} --array "$tasks${throttle:+%$throttle}" \
    --output "$log_pattern/shard-$offset+%a.log" \
    "$0" --as-shard "$program" "$offset" "$shards" --out="$parts" "${what[@]}" </dev/null)
  IFS=';' read -r job cluster <<<"$answer"
  [[ $job =~ ^[0-9]+$ ]] || fail 1 "sbatch gave no job number for the merge to wait for; see the options after --"
  # A job can wait only for those on its own cluster, so all follow the first.
  if [[ -z $after && $clusters == *,* && -n $cluster ]]; then
    submit+=("--clusters=$cluster")
  fi
  # Slurm throttles each array by itself, so throttled ones take turns.
  [[ -z $throttle ]] || turn=(--dependency "afterany:$job")
  after+=:$job
done < <(arrays <<<"$missing")

# With afterok, the merge would wait for ever on a failed shard. With afterany it runs, and names it.
merge=("${submit[@]}" --output "$log_pattern/merge.log")
[[ -z $after ]] || merge+=(--dependency "afterany$after")
! $wait || merge+=(--wait)
echo "submitting $(wc -w <<<"$missing" | tr -d ' ') of $shards shards and the merge as $name; logs are in $logs" >&2
rm -f -- "$logs/merge.log"
status=0
"${merge[@]}" "$0" --as-merge "$program" --parts="$parts" --out="$out" "${what[@]}" >/dev/null || status=$?
if $wait; then
  [[ ! -f $logs/merge.log ]] || cat -- "$logs/merge.log" >&2
  ((status == 0)) || fail "$status" "the sweep is not finished; see the logs, then run this again to fill in what is missing"
fi
exit "$status"
