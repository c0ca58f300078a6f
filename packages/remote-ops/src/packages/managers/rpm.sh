# Reads rpm's database.

. ./needed-by.sh

ask_rpm() {
  [ $# != 0 ] || rpm -qa --qf 'found %{NAME} %{VERSION}-%{RELEASE}\n'
  for name; do
    rpm -q --qf "found $name %{VERSION}-%{RELEASE}\n" "$name" ||
      rpm -q --whatprovides --qf "found %{NAME} %{VERSION}-%{RELEASE} $name\n" "$name"
  done
}

# Prints `found NAME VERSION [ASKED]` for each name that is installed or provided, or for all packages.
query() {
  rows=$(ask_rpm "$@" 2>&1)
  # rpm says "not installed", with the same exit code, when it cannot open its database.
  case $rows in
    *error:* | *'not found'*)
      printf '%s\n' "$rows" >&2
      return 1
      ;;
  esac
  # A signing key that the manager imports is kept as if it were a package.
  printf '%s\n' "$rows" | sed '/^found gpg-pubkey /d'
}

# rpm needs no root for this, but names only the packages that need one directly.
# shellcheck disable=SC2046,SC2086 # One word for each package.
are_removable() {
  needing=''
  while
    more=$(rpm -e --test --allmatches "$@" $needing 2>&1 | sed -n 's/.* is needed by (installed) //p' | sort -u)
    [ -n "$more" ]
  do
    needing="$needing $more"
  done
  [ -z "$needing" ] || refuse_dependents $(rpm -q --qf '%{NAME}\n' $needing | sort -u)
}

describe_file() {
  rpm -qp --nosignature --nomanifest --qf '%{NAME} %{VERSION}-%{RELEASE}\n' "$1"
}
