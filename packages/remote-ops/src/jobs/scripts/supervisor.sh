# Runs the command whose source waits on descriptor 4, and records its output and exit code.
#
# Arguments: the job's folder and, if it has no session of its own, the process group that it is in.
# Outputs: `started` on stdout, before the command runs. All else goes into the folder.
#
# It outlives a TERM to the whole group, so as to record what the command does about that. The end
# is recorded by renaming and removing files, which works on a full disk.

# Inputs
: "${max_log_bytes?}" # How much of the newest output to keep.

. ./status.sh
. ./measure.sh

# Removes the jobs that ended over 14 days ago, and all but the latest 100. A folder's time is that
# of its last change.
prune_jobs() {
  cd "$job/.." || return
  rank=0
  old=$(find . ! -name . -prune -mtime +13)
  # shellcheck disable=SC2045 # Only `ls` sorts by time, and a job's name is one word.
  for name in $(ls -t); do
    case $name in
      job-*) job=$PWD/$name ;;
      *) continue ;;
    esac
    is_supervised && continue
    is_unfinished && is_from_elsewhere && continue
    rank=$((rank + 1))
    case $old in
      *"$name"*) ;;
      *) [ $rank -ge 100 ] || continue ;;
    esac
    rm -rf "$job"
  done
}

# Succeeds if `dd` writes what each read gives at once. BSD's gathers a whole block when it has a
# count. Only one that does not will read back its own first write here.
dd_is_prompt() {
  printf x >probe
  # shellcheck disable=SC2094
  dd bs=4096 count=2 <probe >>probe
  read -r probed <probe
  rm -f probe
  [ "$probed" = xxx ]
}

# Sets `$kept_bytes`, the `$segment_bytes` that are an eighth of that, and how `dd` is to read.
plan_log() {
  kept_bytes=$max_log_bytes
  # shellcheck disable=SC2046 # The fourth word is the free space, in KiB.
  set -- $(df -Pk . | tail -n 1)
  case $4 in
    '' | 0 | *[!0-9]*) ;;
    *) [ "$4" -ge $((kept_bytes / 128)) ] || kept_bytes=$(($4 * 128)) ;;
  esac
  block_bytes=4096
  reads=$((kept_bytes >= 8 * block_bytes ? kept_bytes / (8 * block_bytes) : 1))
  segment_bytes=$((reads * block_bytes))
  dd_is_prompt || block_bytes=$((segment_bytes < 65536 ? segment_bytes : 65536)) reads=1
}

# `head` and `split` would hold output back in a buffer.
take_some() {
  dd bs="$block_bytes" count="$reads"
}

# Appends some of stdin to the file `$1`, and prints a word if that fails. `dd` must not have the
# file itself, since uutils' cuts it off at the point where its own writing stopped.
append_some() {
  {
    { take_some || echo failed >&3; } | {
      cat >>"$1" && exit
      rm -f whole
      echo failed
    }
  } 3>&1
}

# Copies stdin into numbered segments, and removes the oldest. Output that cannot be written is
# still consumed, so a full disk neither blocks nor kills the job.
record_output() {
  cd "$job" || return
  umask 077
  plan_log
  start=0 bytes=0
  set --
  while :; do
    before=$bytes
    failed=$(append_some "out.$start")
    measure "out.$start"
    if [ -n "$failed" ]; then
      rm -f whole
      [ $(($(take_some | wc -c))) -gt 0 ] || break
    elif [ "$bytes" = "$before" ]; then
      break
    fi
    [ "$bytes" -ge "$segment_bytes" ] || continue
    set -- "$@" $start
    start=$((start + bytes)) bytes=0
    true >>"out.$start"
    while [ $# -gt 1 ] && [ $((start - $2)) -ge "$kept_bytes" ]; do
      rm -f "out.$1"
      shift
    done
  done
  rm -f draining held
}

# Succeeds if the `dd` and the `cat` of append_some both sleep, which means that no output waits.
recorder_is_idle() {
  sleeping=0
  # shellcheck disable=SC2013 # These paths are single words.
  for stat in $(grep -ls -e '(dd) S' -e '(cat) S' /proc/[0-9]*/stat); do
    # shellcheck disable=SC3013 # Every `sh` on Linux has -ef.
    [ "${stat%stat}cwd" -ef "$job" ] && sleeping=$((sleeping + 1))
  done
  [ $sleeping -ge 2 ]
}

# A background child can hold the output open for ever, so the wait for the last of it is bounded:
# two seconds, and ten more while a slow disk or a busy host holds the recording back.
await_last_output() {
  for pause in 0.01 0.04 0.15 0.3 0.5 1; do
    [ -e "$job/draining" ] || return
    sleep $pause || sleep 1
  done
  lag=0
  while [ -e "$job/draining" ] && [ -r /proc/self/stat ] && [ $lag -lt 10 ]; do
    recorder_is_idle && break
    lag=$((lag + 1))
    sleep 1
  done
  mv "$job/draining" "$job/held"
}

job=$1
trap : HUP INT QUIT TERM USR1 USR2
(umask 077 && echo "$$ ${2:-$$} $(uname -n)" >"$job/pid") && is_supervised || exit
echo started
exec >/dev/null 2>&1
(prune_jobs) 4<&- &
{
  trap : HUP INT QUIT TERM USR1 USR2
  # shellcheck disable=SC2016
  (exec sh -c '_mcp_source=$(cat <&4) || exit; exec 4<&-; eval "$_mcp_source"' sh 2>&1)
  mv "$job/running" "$job/exit.$?"
  exec >/dev/null
  await_last_output
} | (
  trap '' HUP INT QUIT TERM USR1 USR2
  record_output
) 4<&-
