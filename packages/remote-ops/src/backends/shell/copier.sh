# Finds out how far the host can give one file the ACL, extended attributes and label of another.
#
# Outputs: `$copier`, and `$labels`, which is the flag for ls where there is SELinux.
#
# shellcheck disable=SC2034 # They are outputs.

. ./variables.sh

copier='' labels=''

# GNU's cp can copy attributes alone, though before 8.17 that empties the file. Outside Linux, ls marks
# what chown and chmod would not carry over, so the host is `plain`. Linux with neither is `blind`, or
# `none` if even a copy that stands in for a moment would have the wrong label.
choose_copier() {
  [ ! -e /sys/fs/selinux/enforce ] || labels=Z
  if { true >"$stage/empty" && echo >"$stage/full" &&
    cp --attributes-only "$stage/empty" "$stage/full"; } 2>/dev/null && [ -s "$stage/full" ]; then
    copier=gnu
  elif [ ! -d /proc/self/fd ]; then
    copier=plain
  elif [ "$labels" ]; then
    copier=none
  else
    copier=blind
  fi
}
