# Ends a job's whole tree.
#
# Outputs: `missing`, `finished` or `elsewhere NODE`; or else the report of `kill_tree`, and `$root` on a second line.

. ../../process/posix/kill-tree.sh
. ./enter.sh
. ./status.sh

# With the supervisor gone, `$root` is safe to signal only while a subshell has it as its group.
choose_root() {
  [ -n "$subshell" ] || return
  if [ -r /proc/self/stat ]; then
    group=$(awk '{ sub(/.*[)] /, ""); print $3 }' "/proc/$subshell/stat")
  else
    group=$(ps -o pgid= -p "$subshell")
  fi
  [ "${group##* }" = "$root" ] || root=$subshell
} 2>/dev/null

# A supervisor can linger for a second after the last of its job has gone.
has_work() {
  [ -e running ] || [ -e draining ] || [ -e held ]
}

if ! { has_work && is_supervised && [ "$root" -gt 1 ]; }; then
  if { is_unfinished || [ -e held ] && [ ! -e stopped ]; } && is_from_elsewhere; then
    echo "elsewhere $node"
  else
    echo finished
  fi
  exit 0
fi
# Before any signal, so that no reader takes the job for lost, or for one that ran to its end.
[ ! -e running ] || true >stopped
# A subshell can end by itself before it has led to the others.
for _attempt in 1 2 3; do
  choose_root
  result=$(kill_tree "$root" "$job_name" '')
  [ "$result" = finished ] || break
  is_supervised || break
done
case $result in unconfirmed*) rm -f stopped ;; esac
printf '%s\n' "$result" "$root"
