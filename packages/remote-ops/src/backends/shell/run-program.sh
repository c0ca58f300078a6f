# Runs a program that comes on stdin, ahead of its own input. A shell reads its script a byte at a
# time, which is slow for a long one, and a script is text, while a name may be any bytes.
#
# Outputs: the program's. One that arrives only in part never runs.

# Inputs
: "${length?}" # The program's length in bytes.
: "${mark?}"   # A random comment, with which it starts and ends.

# A dd that knows fullblock waits for all of it. The dot keeps a newline at the end of the piece.
read_piece() {
  piece=$(
    { dd iflag=fullblock bs="$length" count=1 || dd bs="$length" count=1; } 2>/dev/null
    echo .
  )
}

# Adding each piece to a variable would copy all that came before it.
print_pieces() {
  while [ "$piece" != . ] && piece=${piece%.} && printf %s "$piece"; do
    length=$((length - $(printf %s "$piece" | wc -c)))
    [ "$length" -gt 0 ] || return 0
    read_piece
  done
  return 1
}

# Each use of a long variable takes time, so a whole program keeps its dot, which joins the comment.
read_piece
case $piece in
  "$mark"*"$mark".) eval "$piece" ;;
  *)
    program=$(print_pieces) || exit 1
    case $program in "$mark"*"$mark") eval "$program" ;; *) exit 1 ;; esac
    ;;
esac
