# The part of a survey that asks for extended attributes. It runs after survey.sh.
#
# Outputs: as there. It reports whether the host `sees-capabilities` and `copies-acls`, and `extended`
# lines as list-extended.sh has them.

. ./list-extended.sh

choose_reader
[ -z "$sees_capabilities" ] || report sees-capabilities 1

# Outside Linux, cp keeps them.
report_copying() {
  [ "$sees_acls" ] || [ "$reader" = none ] || cp_carries_extended || return 0
  report copies-acls 1
}

# report_extended PATH...
report_extended() {
  report_output extended list_extended "$@" -prune
}

list_only_capabilities() {
  list_extended "$@" -type f | grep -e '//capabilities=' -e '//security\.capability='
}

# report_capabilities FIND_ARGUMENT...
report_capabilities() {
  [ -z "$sees_capabilities" ] || report_output extended list_only_capabilities "$@"
}
