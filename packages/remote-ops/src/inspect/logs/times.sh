# The awk functions that read a line's time. Every regex is a literal with no counts, for mawk and BusyBox.
#
# Inputs, in the environment: LOG_SINCE and LOG_BEFORE, as seconds in UTC and the zone's offset, or empty.
# LOG_NEWEST is a year and a time in it, of which no line is newer: a line with no year gets its own from that.
#
# Outputs: `read_time(line)` is true if the line has a time. It then sets `stamp` to its text, `wall` to its
# seconds from 1970, and `zone` to its offset, which is empty if it names none.

# shellcheck disable=SC2016,SC2034 # It is awk's, and scan.sh runs it.
awk_times='
BEGIN {
  has_since = split(ENVIRON["LOG_SINCE"], since, " ")
  has_before = split(ENVIRON["LOG_BEFORE"], before, " ")
  split(ENVIRON["LOG_NEWEST"], newest, " ")
}
function is_early() { return has_since && wall - (zone == "" ? since[2] : zone) < since[1] + 0 }
function is_late() { return has_before && wall - (zone == "" ? before[2] : zone) >= before[1] + 0 }
function month_of(name) { return (index("jan feb mar apr may jun jul aug sep oct nov dec ", tolower(name) " ") + 3) / 4 }
function set_wall(year, month, day, hour, minute, second) {
  if (month < 1 || month > 12 || day < 1 || day > 31 || hour > 24) return 0
  if (month < 3) { year--; month += 12 }
  day += 365 * year + int(year / 4) - int(year / 100) + int(year / 400) + int((153 * month - 457) / 5) - 719469
  wall = day * 86400 + hour * 3600 + minute * 60 + second
  return 1
}
function set_zone(rest,  digits) {
  sub(/^[.,:][0-9]+/, "", rest)
  zone = sub(/^(Z| ?UTC| ?GMT)/, "", rest) ? 0 : ""
  if (!match(rest " ", /^ ?[+-][01][0-9](:?[0-5][0-9])?[^0-9]/)) return
  digits = substr(rest, 1, RLENGTH - 1)
  gsub(/[^0-9]/, "", digits)
  zone = (rest ~ /^ ?-/ ? -60 : 60) * (substr(digits, 1, 2) * 60 + substr(digits, 3))
}
function take(text) {
  stamp = substr(text, RSTART, RLENGTH)
  set_zone(substr(text, RSTART + RLENGTH, 24))
}
function read_epoch(text) {
  if (!match(text, /^1[0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9]/)) return 0
  stamp = substr(text, 1, 10); wall = stamp + 0; zone = 0
  return 1
}
function read_syslog(head,  part, count, rest) {
  rest = substr(head, RLENGTH + 1)
  take(head)
  count = split(stamp, part, /[^A-Za-z0-9]+/)
  month = month_of(part[count - 4])
  if (part[count - 5] ~ /^[A-Z]/ && match(rest " ", /^(\.[0-9]+)? ([A-Z]+ |[+-][0-9]+ )?(19|2[01])[0-9][0-9][^0-9]/))
    return set_wall(substr(rest, RLENGTH - 4, 4) + 0, month, part[count - 3] + 0, part[count - 2] + 0, part[count - 1], part[count])
  if (!set_wall(newest[1] + 0, month, part[count - 3] + 0, part[count - 2] + 0, part[count - 1], part[count])) return 0
  return wall <= newest[2] + 0 || set_wall(newest[1] - 1, month, part[count - 3] + 0, part[count - 2] + 0, part[count - 1], part[count])
}
function read_time(line,  head, part) {
  if (line ~ /^[ \t]/) return 0
  if (line ~ /^[{]/ && match(line, /"(@?timestamp|time|time_local|time_iso8601|ts|t|date|datetime|asctime|[$]date)": ?"?[0-9]/)) {
    line = substr(line, RSTART + RLENGTH - 1, 60)
    if (read_epoch(line)) return 1
  }
  head = substr(line, 1, 80)
  if (match(head, /^(<[0-9]+>|\[)?([A-Z][a-z][a-z] )?[A-Z][a-z][a-z] +[0-9][0-9]? [0-9][0-9]:[0-9][0-9]:[0-9][0-9]/)) return read_syslog(head)
  if (match(head, /[12][0-9][0-9][0-9][-\/][01][0-9][-\/][0-3][0-9][T_ ] ?[0-9][0-9]?:[0-9][0-9]:[0-9][0-9]/) && RSTART <= 32) {
    take(head)
    if (zone == "" && index(stamp, "_")) zone = 0
    split(stamp, part, /[^0-9]+/)
    return set_wall(part[1] + 0, part[2] + 0, part[3] + 0, part[4] + 0, part[5], part[6])
  }
  head = substr(line, 1, 240)
  if (match(head, /[0-3][0-9][-\/ ][A-Z][a-z][a-z][-\/ ][12][0-9][0-9][0-9][: ][0-9][0-9]:[0-9][0-9]:[0-9][0-9]/) && (RSTART <= 16 || substr(head, RSTART - 1, 1) == "[")) {
    take(head)
    split(stamp, part, /[^A-Za-z0-9]+/)
    return set_wall(part[3] + 0, month_of(part[2]), part[1] + 0, part[4] + 0, part[5], part[6])
  }
  return match(head, /^(node=[^ ]+ )?type=[^ ]+ msg=audit[(]/) && read_epoch(substr(head, RLENGTH + 1))
}
function plain(line) {
  if (index(line, "\033")) gsub(/\033\[[0-9;]*[A-Za-z]/, "", line)
  if (index(line, "\357\273\277") == 1) line = substr(line, 4)
  return line
}'

# Prints what the first times in its input are: `early`, `late`, `within`, or nothing if there are none.
# shellcheck disable=SC2016,SC2034
awk_place='
read_time(plain($0)) { early += is_early(); late += is_late(); if (++timed == 50) exit }
END { if (timed) print (early == timed ? "early" : late == timed ? "late" : "within") }'

# Prints `clear` if no time in its input is wanted.
# shellcheck disable=SC2016,SC2034
awk_strays='
read_time(plain($0)) && !is_early() && !is_late() { found = 1; exit }
END { if (!found) print "clear" }'
