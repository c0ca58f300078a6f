# Functions for dnf and yum.

# Inputs
: "${program?}"     # dnf or yum.
: "${system_lock?}" # The file that dnf 5 locks.

. ./rpm.sh

# dnf 5 would wait for this lock without limit, whatever exit_on_lock says.
is_system_locked() {
  [ -e "$system_lock" ] && [ -r /proc/locks ] || return
  inode=$(stat -c %i "$system_lock")
  while read -r _ _ _ access pid file _; do
    [ "$access ${file##*:}" = "WRITE $inode" ] || continue
    for descriptor in "/proc/$pid/fd/"*; do
      # shellcheck disable=SC3013 # Every sh has -ef.
      [ "$descriptor" -ef "$system_lock" ] && return
    done
  done </proc/locks
  return 1
}

manager() {
  if is_system_locked; then
    echo 'Failed to obtain the lock on the system repository.'
    return 1
  fi
  [ "$program" = dnf ] || set -- --setopt=skip_missing_names_on_install=False "$@"
  "$program" --setopt=exit_on_lock=True --setopt=clean_requirements_on_remove=False "$@"
}

# Declining a transaction is how these preview it, and they count that as a failure.
preview() {
  if [ -z "$scratch" ]; then
    set -- --cacheonly "$@"
  else
    set -- --setopt=cachedir="$scratch" --setopt=system_cachedir="$scratch" "$@"
  fi
  said=$(manager --assumeno "$@" 2>&1)
  code=$?
  printf '%s\n' "$said"
  case $said in *'Operation aborted'* | *'Exiting on user '[Cc]ommand*) return 0 ;; esac
  return "$code"
}

apply() {
  manager -y "$@"
}

# Takes `apply` or `preview`, then names. These managers upgrade only what is installed, and install only what is not.
bring_up_to_date() {
  how=$1
  shift
  there=''
  missing=''
  for name; do
    if rpm -q --quiet "$name"; then there="$there $name"; else missing="$missing $name"; fi
  done
  # shellcheck disable=SC2086 # One word for each package.
  [ -z "$missing" ] || "$how" install $missing || return
  # shellcheck disable=SC2086
  [ -z "$there" ] || "$how" upgrade $there
}

# dnf 4 plans for nobody but root, though its library does. That takes a history which it cannot read for an empty one.
plan_with_library='
import sys, dnf
base = dnf.Base()
base.conf.read()
if base.conf.clean_requirements_on_remove:
    if not base.history.last(complete_transactions_only=False): sys.exit(1)
    base.fill_sack(load_available_repos=False)
    for name in sys.argv[1:]: base.remove(name)
    base.resolve(allow_erasing=True)
    for one in base.transaction.remove_set:
        if not {one.name, one.name + "." + one.arch} & set(sys.argv[1:]): print(one.name)
'

# Prints the dependencies that a plain removal would take too, with no need of root. Fails if it cannot tell.
print_excess() {
  if [ "$program" = yum ]; then
    grep -qiE '^[[:space:]]*clean_requirements_on_remove[[:space:]]*[=:][[:space:]]*([1ty]|on)' /etc/yum.conf
    [ $? = 1 ]
    return
  fi
  python=$(sed -n '1s/^#! *//p; q' "$(command -v dnf)")
  if [ -n "$python" ]; then
    $python -c "$plan_with_library" "$@"
    return
  fi
  plan=$(dnf --assumeno '--disablerepo=*' remove "$@" 2>&1)
  case $plan in *'Operation aborted'*) ;; *) return 1 ;; esac
  printf '%s\n' "$plan" | awk '/^[^ ]/ { unused = /^Removing unused/; next } unused && NF { print $1 }'
}
