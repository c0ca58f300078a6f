# Reads and sets modes and owners.
#
# Outputs: `$permissions`, `$links`, `$ids` and `$size` from read_traits, and `$octal` from to_octal.

# shellcheck disable=SC2034 # They are outputs.
read_traits() {
  # shellcheck disable=SC2046 # The row is to be split.
  set -- $(ls -ldn "$1")
  permissions=$1 links=$2 ids=$3:$4 size=$5
  [ $# -gt 5 ]
}

# to_octal PERMISSIONS
to_octal() {
  octal=0 letters=$1
  for bit in 400 200 100 40 20 10 4 2 1; do
    letters=${letters#?}
    case $letters in [rwxst]*) octal=$((octal + bit)) ;; esac
    case $bit$letters in
      100[sS]*) octal=$((octal + 4000)) ;;
      10[sS]*) octal=$((octal + 2000)) ;;
      1[tT]*) octal=$((octal + 1000)) ;;
    esac
  done
}

# set_attributes OWNER MODE PATH...
# The owner goes first, since it clears setuid. Without the zeros, GNU's chmod leaves a folder's setgid.
set_attributes() {
  owner_to_set=$1 mode_to_set=$2
  shift 2
  [ -z "$owner_to_set" ] || chown -h "$owner_to_set" "$@" || return
  [ -z "$mode_to_set" ] || chmod "0000$mode_to_set" "$@"
}
