# Reports on the job in the folder `$job`, until it ends or stdin does. The host does the watching,
# so the link is silent until something changes.
#
# Outputs: first `encoding LABEL`, if the job was started with one, and `ends-at-logout` if logind
# ends it with its login. Then for each change a line
# `job STATUS POSITION SIZE WHOLE`, and the new output as lines `data OFFSET LENGTH`, each followed
# by its bytes. `missing` means that the folder has gone.

# Inputs
: "${position?}" # The byte to start at. A negative one counts back from the end.
: "${allowed?}"  # The most bytes to send, or nothing for all.
: "${rounds?}"   # How many slow pauses to wait for. It ends the watch if the link dies silently.

. ./status.sh
. ./measure.sh

# Sets `$starts` to the offsets of the log's segments, `$first` to the lowest, and `$size`.
survey_log() {
  starts='' first='' last=0
  for file in out.*; do
    start=${file#out.}
    case $start in *[!0-9]*) continue ;; esac
    starts="$starts $start"
    [ "$start" -gt "${first:-$start}" ] || first=$start
    [ "$start" -lt "$last" ] || last=$start
  done
  measure "out.$last"
  size=$((last + bytes))
}

# Sends what the segment that holds `$position` has from there on. One that has just been removed
# is passed over, and the next offset shows the gap.
send_segment() {
  from=$first to=$size
  for start in $starts; do
    if [ "$start" -gt "$position" ]; then
      [ "$start" -ge "$to" ] || to=$start
    else
      [ "$start" -le "$from" ] || from=$start
    fi
  done
  [ -z "$allowed" ] || [ $((to - position)) -le "$allowed" ] || to=$((position + allowed))
  {
    echo "data $position $((to - position))"
    [ "$position" = "$from" ] || dd bs=$((position - from)) count=1 >/dev/null || exit
    dd bs=$((to - position)) count=1 || exit
    [ -z "$allowed" ] || allowed=$((allowed - to + position))
  } 2>/dev/null <"out.$from"
  position=$to
}

cd "$job" || exit
if [ -s encoding ]; then
  read -r label <encoding
  echo "encoding $label"
fi
[ ! -e ends-at-logout ] || echo ends-at-logout
if [ "$rounds" != 0 ]; then
  exec 3<&0
  (
    exec <&3 >/dev/null 2>&1
    read -r _line
  ) &
  listener=$!
fi

quiet_rounds=0 reported=
while :; do
  # The status comes first, so an ended job's output is all there.
  read_status
  survey_log
  if [ -z "$first" ]; then
    echo missing
    exit 0
  fi
  [ "$position" -ge 0 ] || position=$((size + position > 0 ? size + position : 0))
  if [ -e whole ]; then whole=1; else whole=0; fi
  [ "$reported" = "$job_status $size" ] || echo "job $job_status $position $size $whole"
  reported="$job_status $size"

  [ "$position" -ge "$first" ] || position=$first
  while [ "$position" -lt "$size" ] && [ "$allowed" != 0 ]; do
    send_segment
    quiet_rounds=0
  done

  case $job_status in running | elsewhere:*) ;; *) exit 0 ;; esac
  [ "$rounds" -gt 0 ] && [ "$allowed" != 0 ] || exit 0
  if [ "$quiet_rounds" -lt 10 ]; then
    pause=0.04
  else
    pause=0.2
    rounds=$((rounds - 1))
  fi
  quiet_rounds=$((quiet_rounds + 1))
  sleep $pause 2>/dev/null || sleep 1
  kill -0 "$listener" 2>/dev/null || rounds=0
done
