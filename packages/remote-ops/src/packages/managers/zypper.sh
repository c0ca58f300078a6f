# Functions for zypper.

. ./rpm.sh

manager() {
  zypper --non-interactive ${scratch:+--cache-dir "$scratch"} "$@"
  code=$?
  # These codes are news and not failures: updates or a restart are due, a repository was skipped,
  # or a package is installed although its script failed.
  case $code in 10[0-367]) return 0 ;; esac
  return "$code"
}

# A version or a file that was asked for may be older than what is installed.
downgrade_flag() {
  case $* in *[=/]*) echo --oldpackage ;; esac
}

# Only root can ask zypper what it would remove, so this fails if any setting could make it remove more.
print_excess() {
  for file in /etc/zypp/zypp.conf /etc/zypp/zypp.conf.d/*.conf /usr/etc/zypp/zypp.conf /usr/etc/zypp/zypp.conf.d/*.conf; do
    [ -e "$file" ] || continue
    grep -qiE '^[[:space:]]*solver\.cleandepsOnRemove[[:space:]]*=[[:space:]]*([1-9ty]|on|always)' "$file"
    [ $? = 1 ] || return 1
  done
}
