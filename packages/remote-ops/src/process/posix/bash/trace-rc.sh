# Runs bash's rc files as sshd has them run, and shows what they do.
#
# Outputs: the time in seconds, then each different line of the trace. After `< ` come the lines of the files
# themselves that a trace cannot show: those that redirect input, or look at the command. After `* ` comes each of their
# patterns with a folder in it, since a trace has only what it matched. PATH is shown as if traced.

# Inputs
: "${_mcp_shell?}"
: "${_mcp_last?}"  # A word for the command to end the trace with.
: "${_mcp_files?}" # What bash reads by itself, one on each line.

date +%s.%N
unset SHLVL
{
  printf '%s\n' "$_mcp_files" | sed "s/.*/+ . '&'/"
  printf '+ PATH=%s\n' "$PATH"
  # A trace holds secrets, and rc files point the descriptors that `sh` can name at their own files.
  # shellcheck disable=SC2016 # Bash expands these.
  "$_mcp_shell" --norc -c 'BASH_XTRACEFD=97 exec "$0" -xc ": $1" bash 97>&1 >/dev/null 2>&1' "$_mcp_shell" "$_mcp_last"
  # A daemon that they start keeps the pipe open, and mawk would wait for its end.
} | LC_ALL=C sed "/^+ : $_mcp_last\$/q" | LC_ALL=C awk '
  seen[$0]++ { next }
  { print }
  sub(/^\++ (builtin )?(\.|source) /, "") {
    file = $1
    if (split($0, parts, "\047") > 2 && parts[1] == "") file = parts[2]
    if (file ~ /^\/(dev|proc)\//) next
    while ((getline line <file) > 0) {
      if (line ~ /<|BASH_EXECUTION_STRING/) print "< " line
      if (line ~ /^[ \t]*#/) continue
      for (count = split(line, words, /[ \t;|&()=]+/); count > 0; count--)
        if (words[count] ~ /[A-Za-z0-9_}"~]\/.*[*]/ && !seen[words[count]]++) print "* " words[count]
    }
    close(file)
  }'
