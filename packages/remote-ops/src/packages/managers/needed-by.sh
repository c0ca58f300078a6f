# Refuses a removal that would take other packages with it, since packages have no undo.

# Takes the packages that need those which are to go, and fails if there are any.
refuse_dependents() {
  [ $# != 0 ] || return 0
  echo "error: other packages need it: $*"
  return 1
}
