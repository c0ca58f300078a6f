# Sends one file, and makes sure that it did not change meanwhile.
#
# Outputs: the content, on stdout.

# Inputs
: "${path?}"      # The absolute path.
: "${from?}"      # How many of its bytes to pass over.
: "${described?}" # Whether a line comes first, with the row of describe.sh up to the path.
: "${watch?}"     # Whether it is large enough for a change to come between two reads.

# Exit codes
readonly EXIT_UNWATCHED=81 # All was sent, but the file changed, or that cannot be ruled out.

. ../../backends/shell/prelude.sh
. ../../backends/shell/describe-paths.sh
. ../../backends/shell/from-byte.sh

# The time in seconds, the size and the exact time of the open file, whatever becomes of its name.
stamp() {
  stat -L -c '%Y %s %y' /dev/stdin 2>/dev/null || stat -f '%m %z %.9Fm' 2>/dev/null
}

send() {
  if [ "$described" ]; then
    dereference=-L
    row=$(describe "$path") && echo "${row%%/*}" || return
  fi
  # from_byte goes by the name, so the second stamp must too.
  if [ "$from" = 0 ]; then cat; else from_byte "$from" "$path" && exec <"$path"; fi
}

require_regular "$path"
exec <"$path"
[ "$watch" ] || [ "$from" != 0 ] || exec cat
before=$(stamp)
case $before in
  # Where times are in whole seconds, a change right after another does not show.
  *.000000000*) [ "$(date +%s)" -gt $((${before%% *} + 2)) ] || before='' ;;
esac
send || exit 1
[ "$before" ] && [ "$before" = "$(stamp)" ] || exit "$EXIT_UNWATCHED"
