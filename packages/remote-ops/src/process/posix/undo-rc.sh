# Takes back the umask and the folder that the rc files gave a reader, before a new shell runs them again.
# They may have been edited since. Only where the parent is sshd or Dropbear, and /proc shows it, is the start known.

{ read -r _mcp_key _mcp_parent && read -r _mcp_key _mcp_mask; } 2>/dev/null <"/proc/$PPID/status" &&
  case $_mcp_parent$_mcp_key in
    sshd*Umask: | dropbearUmask:)
      umask "$_mcp_mask"
      [ ! -x "$HOME/." ] || _mcp_start=$HOME
      ;;
  esac
