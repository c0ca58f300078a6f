# Sets the arguments to find's tests for any of some names. A function could not set them.

# Inputs
: "${names?}"       # Patterns for find's -name, with slashes between them.
: "${ignore_case?}" # For those.

name_test=-name
[ -z "$ignore_case" ] || name_test=-iname
set --
IFS=/
for name in $names; do set -- "$@" -o "$name_test" "$name"; done
unset IFS
shift
