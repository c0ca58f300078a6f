# shellcheck shell=bash
# Waits in a bash whose rc files do nothing for a command, as most distributions ship them. Their text shows
# that, so it starts no program.
#
# Outputs: the verdict `inert`, `active` if they may do something, or `unsettled` if they changed as the shell started.

# Inputs
: "${_mcp_home?}"

. ./inert.sh

_mcp_files=("$_mcp_home/.bashrc" /etc/bash.bashrc /etc/bash/bashrc /etc/bashrc)

_mcp_look() {
  _mcp_now=''
  for _mcp_file in "${_mcp_files[@]}"; do
    [[ -e $_mcp_file ]] || continue
    # `read` succeeds only where it stops at a NUL.
    _mcp_text=unread
    if [[ ! -f $_mcp_file ]] || IFS='' builtin read -r -d '' _mcp_text <"$_mcp_file"; then _mcp_text=unread; fi
    _mcp_now+=$_mcp_file$_mcp_text
  done
}

_mcp_judge() {
  _mcp_verdict=inert
  # The pipe of stderr was made just before this shell, and has not been written to.
  for _mcp_file in "$_mcp_home" "${_mcp_files[@]}"; do
    [[ $_mcp_file -ot /dev/fd/2 ]] || _mcp_verdict=unsettled
  done
  _mcp_all_inert "$_mcp_home" || _mcp_verdict=active
}

. ./wait.sh
