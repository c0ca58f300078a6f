# Functions for one service under SysV init.

. ./init-script.sh
. ./daemons.sh

# A daemon must not inherit this login's environment.
run_script() {
  env -i PATH="$PATH" LANG="$LANG" "$script" "$1"
}

print_status() {
  if ! script_exists; then
    echo code=missing
    return
  fi
  if script_takes_verbs; then
    said=$(run_script status 2>&1)
    code=$?
    echo "code=$code"
    [ "$code" != 0 ] || print_field daemons "$(print_daemons)"
  else
    echo code=4 # Unknown, by the LSB.
  fi
  for link in /etc/rc[2-5S].d/S[0-9][0-9]"$name" /etc/init.d/rc[2-5].d/S[0-9][0-9]"$name"; do
    [ -e "$link" ] && echo boot=yes
  done
  print_field pid "$(cat "/var/run/$name.pid" "/var/run/$name/$name.pid" 2>/dev/null)"
  print_field said "$said"
}

enable_service() {
  if command -v update-rc.d >/dev/null; then
    update-rc.d "$name" defaults && update-rc.d "$name" enable
  else
    chkconfig --add "$name" && chkconfig "$name" on
  fi
}

disable_service() {
  if command -v update-rc.d >/dev/null; then
    update-rc.d "$name" disable
  else
    chkconfig "$name" off
  fi
}
