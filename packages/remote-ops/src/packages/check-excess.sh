# Fails unless a command that lacks our options removes no more than it would with them. The manager
# defines `print_excess`, which is given the arguments.

# Inputs
: "${note_excess?}" # Printed before the rule that would do.
: "${safe_rule?}"   # That rule's command.

has_no_excess() {
  if ! excess=$(print_excess "$@"); then
    echo 'error: the command that sudoers allows may also remove packages that were not named'
  elif [ -n "$excess" ]; then
    echo "error: the command that sudoers allows would also remove $(printf %s "$excess" | tr '\n' ' ')"
  else
    return 0
  fi
  echo "$note_excess $safe_rule"
  return 1
}
