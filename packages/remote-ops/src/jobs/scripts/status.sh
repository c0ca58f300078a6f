# Functions that tell how the job in the folder `$job` is doing.
#
# The folder is stored user data. docs/jobs.md describes it; a change of format needs a new version.

# Succeeds if process `$1` is the job's supervisor or a subshell of it. They have the job's name in
# their arguments, which no later owner of the PID has, before or after a reboot.
supervises() {
  if [ -r /proc/self/cmdline ]; then
    # Shells disagree on what `read` makes of a NUL.
    [ -r "/proc/$1/cmdline" ] && arguments=$(tr '\000' ' ' <"/proc/$1/cmdline")
  else
    arguments=$(ps -ww -o args= -p "$1")
  fi || return
  case $arguments in
    *"$tag /"*) ;;
    *) return 1 ;;
  esac
}

# Prints the PIDs that may be subshells. The brackets keep one search from finding another.
list_tagged() {
  if [ -r /proc/self/cmdline ]; then
    grep -ls "mcp-ssh-tool[:]${tag#*:}" /proc/[0-9]*/cmdline | sed 's/[^0-9]//g'
  else
    ps -A -ww -o pid= -o args= | awk -v tag="$tag" 'index($0, tag) { print $1 }'
  fi
}

# Succeeds while something records the job, and sets `$root` and `$node` from its `pid` file. If the
# supervisor alone was killed its subshells go on, and `$subshell` is then one of them.
# shellcheck disable=SC2034,SC2154
is_supervised() {
  supervisor='' root='' node='' subshell='' tag=mcp-ssh-tool:${job##*/}
  read -r supervisor root node <"$job/pid"
  supervises "$supervisor" && return
  [ -e "$job/running" ] || [ -e "$job/draining" ] || return
  for subshell in $(list_tagged); do
    supervises "$subshell" && return
  done
  return 1
} 2>/dev/null

# Succeeds if `$node` is another machine, which shares this home. Only that one can see the job's processes.
is_from_elsewhere() {
  [ -n "$node" ] && [ "$node" != "$(uname -n)" ]
}

# As far as its folder tells.
is_unfinished() {
  [ ! -e "$job/stopped" ] && { [ -e "$job/running" ] || [ -e "$job/draining" ]; }
}

# Sets `$job_status` to `running`, `CODE`, `CODE:stopped`, `lost` or `elsewhere:NODE`. It looks for the
# exit code last, so a job that ends meanwhile is not taken for lost.
read_status() {
  if is_supervised; then
    job_status=running
  elif is_unfinished && is_from_elsewhere; then
    job_status=elsewhere:$node
    return
  else
    job_status=lost
  fi
  set -- "$job"/exit.*
  stopped=
  [ ! -e "$job/stopped" ] || stopped=:stopped
  if [ -e "$1" ]; then
    [ $job_status = running ] && [ -e "$job/draining" ] || job_status=${1##*.}$stopped
  elif [ $job_status = running ]; then
    return
  elif [ -n "$stopped" ]; then
    job_status=137$stopped
  fi
}
