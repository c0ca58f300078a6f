# Reads extended attributes on Linux, ACLs and capabilities among them, with the best tool that the host has.
#
# Outputs: lines of `PATH//NAME=VALUE`, with octal escapes in the path and the name. The value is hex, after
# `0x`, or empty. Where only getfacl and getcap can read any, the names are `acl` and `capabilities`, and
# the value is that tool's text. `$sees_all`, `$sees_acls` and `$sees_capabilities` say what can be read.

. ../../shell/newline.sh

reader='' sees_all='' sees_acls='' sees_capabilities=''

# Takes `list PATH...`, or `set NAME VALUE PATH...` where the value `-` removes. Perl has no call of its own
# for these, and Linux numbers its own from lsetxattr's.
# shellcheck disable=SC2016 # It is Perl.
in_perl='use Config; my $cpu = $Config{archname};
my $set = $cpu =~ /^x86_64/ && $Config{ptrsize} == 8 ? 189 : $cpu =~ /^(aarch64|riscv64)/ ? 6 : $cpu =~ /^(i.86|arm)/ ? 227 : exit 1;
my ($get, $list, $remove, $buffer, $status) = ($set + 3, $set + 6, $set + 9, "\0" x 65536, 0);
sub escape { my ($text, $odd) = @_; $text =~ s/([$odd])/sprintf "\\%03o", ord $1/ge; $text }
if (shift eq "list") {
  for my $path (@ARGV) {
    my $length = syscall $list, "$path", $buffer, 65536;
    for my $name ($length > 0 ? split /\0/, substr $buffer, 0, $length : ()) {
      next if ($length = syscall $get, "$path", "$name", $buffer, 65536) < 0;
      printf "%s//%s=%s\n", escape($path, "\\\\\n\r"), escape($name, "\\\\\n\r="), $length ? "0x" . unpack "H*", substr $buffer, 0, $length : "";
    }
  }
  exit;
}
my ($name, $hex) = splice @ARGV, 0, 2;
$name =~ s/\\([0-7]{3})/chr oct $1/ge;
my $value = pack "H*", $hex =~ /^0x(.*)/ ? $1 : "";
for my $path (@ARGV) {
  my $outcome = $hex eq "-" ? syscall $remove, "$path", "$name" : syscall $set, "$path", "$name", $value, length $value, 0;
  $status = print STDERR "$path: $!\n" if $outcome < 0;
}
exit $status'

with_sbin() (
  PATH=$PATH:/sbin:/usr/sbin
  "$@"
)

# BusyBox's getfattr has no `-e`, and cuts a value at its first NUL.
# shellcheck disable=SC2034 # They are outputs.
choose_reader() {
  [ -z "$reader" ] || return 0
  reader=parts
  if [ ! -d /proc/self/fd ]; then
    # Only Linux has capabilities.
    reader=none sees_capabilities=1
    return
  elif command -v setfattr && getfattr -d -e hex /dev/null; then
    reader=attr
  elif command -v perl && PERL_UNICODE=0 perl -e "$in_perl" list; then
    reader=perl
  else
    ! { command -v setfacl && getfacl -pnsE /dev/null; } || sees_acls=1
    ! with_sbin command -v getcap || sees_capabilities=1
    return 0
  fi
  sees_all=1 sees_acls=1 sees_capabilities=1
} >/dev/null 2>&1

cp_carries_extended() {
  cp --preserve=xattr --help >/dev/null 2>&1
}

# list_extended FIND_ARGUMENT...
# The kernel keeps the attributes of IMA and EVM in step with the file.
list_extended() {
  choose_reader
  case $reader in
    attr)
      find "$@" ! -type l -exec getfattr -h -d -m - -e hex --absolute-names {} + |
        sed -n '/^# file: /{ s///; h; d; }; /./{ /=/!s/$/=/; s/=0x$/=/; s/=""$/=/; G; s|\(.*\)\n\(.*\)|\2//\1|p; }'
      ;;
    perl) PERL_UNICODE=0 find "$@" ! -type l -exec perl -e "$in_perl" list {} + ;;
    parts)
      list_acls "$@"
      list_capabilities "$@"
      ;;
    *) return 0 ;;
  esac | sed '\|//security\.ima=|d; \|//security\.evm=|d'
} 2>/dev/null

list_acls() {
  [ -z "$sees_acls" ] || find "$@" ! -type l -exec getfacl -pnsE {} + |
    sed -n '/^# file: /{ s///; s|$|//acl=|; h; d; }; /^#/d; /./{ H; d; }; g; s/\n//; s/\n/,/g; p'
}

# getcap escapes nothing, so a name with a newline could pass for another file's line.
list_capabilities() {
  [ -z "$sees_capabilities" ] || with_sbin find "$@" -type f ! -path "*$newline*" -exec getcap {} + |
    sed -n 's/\\/\\134/g; s| \(\(cap_[a-z_,]*\)\{0,1\}[=+][a-z0-9_ ,=+-]*\)$|//capabilities=\1|p'
}
