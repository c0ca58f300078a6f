# Tells the caller facts.
#
# Outputs: names and values in turn, each ended by a NUL.

report() {
  printf '%s\0' "$@"
}
