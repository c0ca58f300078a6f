# A newline, which sh has no escape for.

# shellcheck disable=SC2034 # It is an output.
newline='
'
