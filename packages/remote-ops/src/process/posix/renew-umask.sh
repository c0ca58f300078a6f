# Gives a reader the umask that a new login would have now. Its own is from when it started, and the rc files may have
# been edited since. Only rc files that may do something are run, so most hosts start no program for this.

# Inputs
: "${_mcp_shell?}"     # The account's shell.
: "${_mcp_bash_home?}" # The home, if that shell is bash.
: "${_mcp_marker?}"

. ./bash/inert.sh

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
{ [ -n "$_mcp_bash_home" ] && [ -z "${BASH_ENV-}" ] && _mcp_all_inert "$_mcp_bash_home"; } || _mcp_old=$(umask)

. ./undo-rc.sh

[ -z "$_mcp_old" ] || {
  _mcp_mask=$(_mcp_ask 2>/dev/null)
  case $_mcp_mask in '' | *[!0-7]*) _mcp_mask=$_mcp_old ;; esac
  umask "$_mcp_mask"
}
