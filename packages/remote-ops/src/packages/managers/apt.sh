# Functions for apt. Each takes the names of packages.

. ./needed-by.sh

export DEBIAN_FRONTEND=noninteractive APT_LISTCHANGES_FRONTEND=none APT_LISTBUGS_FRONTEND=none
export UCF_FORCE_CONFFOLD=1 NEEDRESTART_MODE=l

manager() {
  apt-get ${scratch:+-c "$scratch/apt.conf"} -q -y -o Dpkg::Use-Pty=0 \
    -o Dpkg::Options::=--force-confdef -o Dpkg::Options::=--force-confold \
    -o APT::Get::AutomaticRemove=false -o APT::Get::Purge=false "$@"
}

cache() {
  apt-cache ${scratch:+-c "$scratch/apt.conf"} "$@"
}

# The hooks of an update would write their stamps and databases to the host.
fetch_scratch_index() {
  mkdir -p "$scratch/lists/partial" "$scratch/archives/partial" || return
  printf '%s\n' "Dir::State::lists \"$scratch/lists\";" "Dir::Cache \"$scratch\";" \
    'Acquire::Languages "none";' '#clear APT::Update;' >"$scratch/apt.conf"
  manager update
}

describe_file() {
  # shellcheck disable=SC2016 # These are dpkg's fields.
  found=$(dpkg-deb --show --showformat '${Package}:${Architecture} ${Version}' "$1") || return
  echo "$found" | sed "s/:all / /; s/:$(dpkg --print-architecture) / /"
}

# Given a name that it does not know, apt-get would try it as a regular expression.
is_known() {
  case $1 in /*) return 0 ;; *[.+]*) ;; *) return 0 ;; esac
  cache pkgnames --all-names "${1%:*}" | grep -qFx "${1%:*}"
}

# apt-get refuses to choose among the providers of a virtual package, even if one is installed.
is_provided_only() {
  # shellcheck disable=SC2016 # These are dpkg's fields.
  dpkg-query -W -f '${Status}, ${Provides}\n' | sed -n 's/^[a-z]* ok installed,//p' |
    tr ',' '\n' | cut -d ' ' -f 2 | grep -qFx "$1" || return
  cache policy "$1" | grep -q 'Candidate: (none)'
}

# Takes -y to install, or -s to say what that would do, then names, name=version or files.
bring_in() {
  flags=$1
  shift
  for name; do
    shift
    if ! is_known "${name%%=*}"; then
      echo "E: Unable to locate package $name"
      return 100
    fi
    case $name in
      /* | *=*) flags="$flags --allow-downgrades" ;;
      *) is_provided_only "$name" && continue ;;
    esac
    set -- "$@" "$name"
  done
  # shellcheck disable=SC2086 # One word for each flag.
  manager $flags install "$@"
}

# Prints the packages that the output of a simulation removes.
removed_in() {
  awk '$1 == "Remv" || $1 == "Purg" { print $2 }'
}

are_removable() {
  own=":$(dpkg --print-architecture)"
  named=$(for name; do echo "${name%"$own"}"; done)
  plan=$(manager -s remove "$@" 2>&1) || { printf '%s\n' "$plan" && return 100; }
  # shellcheck disable=SC2046 # One word for each package.
  refuse_dependents $(printf '%s\n' "$plan" | removed_in | sed "s/$own\$//" | grep -vFx "$named")
}

# Takes a whole command, and prints what the host's settings make it remove or purge besides. Settings
# that this account cannot read are taken to do both.
print_excess() {
  settings=$(apt-config dump 2>&1)
  case $settings in
    *'Unable to read'*) set -- "$@" -oAPT::Get::AutomaticRemove=true -oAPT::Get::Purge=true ;;
    *) printf '%s\n' "$settings" | grep -qiE '::Get::(Auto(matic)?Remove|Purge) ' || return 0 ;;
  esac
  plan=$("$@" -s 2>&1) || { printf '%s\n' "$plan" >&2 && return 100; }
  meant=$("$@" -s -oAPT::Get::AutomaticRemove=false -oAPT::Get::AutoRemove=false -oAPT::Get::Purge=false 2>&1)
  printf '%s\n' "$plan" | grep -vFx "$meant" | sed 's/^Purg [^ ]*/&:config-files/' | removed_in
}

# Prints `native ARCHITECTURE`, then a row for each package that mentions a name, or for all.
query() {
  # shellcheck disable=SC2016 # These are dpkg's fields.
  rows=$(dpkg-query -W -f '${Status}|${Package}|${Architecture}|${Version}|${Provides}\n') || return
  echo "native $(dpkg --print-architecture)"
  printf '%s\n' "$rows" | grep -F "$(for name; do echo "${name%:*}"; done)" || :
}
