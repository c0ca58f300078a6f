# Gives a reader the umask that a new login would have now. Its own is from when it started, and the rc files may have
# been edited since. Only rc files that may do something are run, so most hosts start no program for this.

# Inputs
: "${_mcp_shell?}"   # The account's shell.
: "${_mcp_files?}"   # All that it reads, one on each line, or nothing if that is not known.
: "${_mcp_returns?}" # The ways in which such a file returns at once, each on one line and between bars.
: "${_mcp_marker?}"

_mcp_does_nothing() {
  _mcp_text=
  while read -r _mcp_words || [ -n "$_mcp_words" ]; do
    case $_mcp_words in '' | '#'*) continue ;; esac
    _mcp_text=${_mcp_text:+$_mcp_text }$_mcp_words
    case $_mcp_returns in
      *"|$_mcp_text|"*) return 0 ;;
      *"|$_mcp_text "*) ;;
      *) return 1 ;;
    esac
  done
  [ -z "$_mcp_text" ]
}

_mcp_are_inert() {
  [ -n "$_mcp_files" ] && [ -z "${BASH_ENV-}" ] || return
  _mcp_rest=$_mcp_files${IFS#??}
  while [ -n "$_mcp_rest" ]; do
    _mcp_file=${_mcp_rest%%"${IFS#??}"*} _mcp_rest=${_mcp_rest#*"${IFS#??}"}
    [ ! -e "$_mcp_file" ] || { [ -f "$_mcp_file" ] && [ -r "$_mcp_file" ] && _mcp_does_nothing <"$_mcp_file"; } || return
  done
}

# The reading stops at the answer, since a daemon that the rc files start keeps the pipe open.
_mcp_ask() {
  cd "$_mcp_start" || return
  unset SHLVL OLDPWD
  SHLVL=0
  "$_mcp_shell" -c "echo; echo $_mcp_marker; umask" </dev/null 2>/dev/null | while read -r _mcp_words; do
    [ "$_mcp_words" = "$_mcp_marker" ] || continue
    read -r _mcp_words
    echo "$_mcp_words"
    break
  done
}

_mcp_old=
if ! _mcp_are_inert; then _mcp_old=$(umask); fi

. ./undo-rc.sh

[ -z "$_mcp_old" ] || {
  _mcp_mask=$(_mcp_ask 2>/dev/null)
  case $_mcp_mask in '' | *[!0-7]*) _mcp_mask=$_mcp_old ;; esac
  umask "$_mcp_mask"
}
