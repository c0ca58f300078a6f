# Tells from an rc file's text that it does nothing for a command, as most distributions ship them.

# The ways to return at once, each with its lines joined.
# shellcheck disable=SC2016
_mcp_returns='|[ -z "$PS1" ] && return|[ -z "${PS1}" ] && return|[ -z "${PS1-}" ] && return|[[ $- != *i* ]] && return|case $- in *i*) ;; *) return;; esac|case $- in *i*) ;; *) return ;; esac|'

_mcp_is_inert() {
  [ -e "$1" ] || return 0
  [ -f "$1" ] && [ -r "$1" ] || return
  _mcp_code=
  while command read -r _mcp_words || [ -n "$_mcp_words" ]; do
    case $_mcp_words in '' | '#'*) continue ;; esac
    _mcp_code=${_mcp_code:+$_mcp_code }$_mcp_words
    case $_mcp_returns in
      *"|$_mcp_code|"*) return 0 ;;
      *"|$_mcp_code "*) ;;
      *) return 1 ;;
    esac
  done <"$1"
  [ -z "$_mcp_code" ]
}

# Builds of bash differ in the name of the system's file.
_mcp_all_inert() {
  _mcp_is_inert "$1/.bashrc" && _mcp_is_inert /etc/bash.bashrc && _mcp_is_inert /etc/bash/bashrc && _mcp_is_inert /etc/bashrc
}
