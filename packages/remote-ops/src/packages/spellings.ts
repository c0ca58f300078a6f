// Each manager's commands as people write them in sudoers, for an account that gets no shell as root.
import type { PackageManagerName } from '../os/types.js';
import { sh, type Script } from '../shell/script.js';
import type { PackageState } from './types.js';

export interface Spellings {
  programs: string[];
  /** What follows the program for each state that one command can bring about, and for a refresh. */
  verbs: Partial<Record<PackageState, string>> & { refresh: string };
  /** What a change is given, as far as the rules leave room. */
  preferred: string[];
  /** Further options, without which the host's settings can make a change remove more than was asked. */
  restraints?: Partial<Record<PackageState, string[]>>;
  /** Whether the manager's `print_excess` takes the whole command, and not only the names. */
  simulatesCommand?: true;
  /** Those options, and the others that a rule may insist on. */
  options: RegExp;
  /** Checks that need no root, with the names in `"$@"`. */
  guards?: Partial<Record<PackageState, Script>>;
  /** Exit codes that are news and not failures. */
  news?: number[];
}

const aptKnows = sh`for name; do is_known "\${name%%=*}" || { echo "E: Unable to locate package $name"; return 100; }; done`;

const aptRestraints = ['-oAPT::Get::AutomaticRemove=false', '-oAPT::Get::Purge=false'];
const removable = sh`are_removable "$@"`;

const yumFamily = (...programs: string[]): Spellings => ({
  programs,
  verbs: { present: 'install', absent: 'remove', refresh: 'clean expire-cache' },
  preferred: ['-y'],
  restraints: { absent: ['--setopt=clean_requirements_on_remove=False'] },
  options: /^(-y|--assumeyes|--setopt=clean_requirements_on_remove=False)$/,
  guards: { absent: removable },
});

export const SPELLINGS: Partial<Record<PackageManagerName, Spellings>> = {
  apt: {
    programs: ['apt-get', 'apt'],
    verbs: { present: 'install', latest: 'install', absent: 'remove', refresh: 'update' },
    preferred: ['-y', '-oDpkg::Options::=--force-confdef', '-oDpkg::Options::=--force-confold'],
    restraints: { present: aptRestraints, latest: aptRestraints, absent: aptRestraints },
    simulatesCommand: true,
    options:
      /^(-[yq]{1,3}|--yes|--assume-yes|--quiet|--no-install-recommends|-o|(-o)?(Dpkg::Options::=--force-conf(def|old)|APT::Get::\w+=false))$/,
    guards: { present: aptKnows, latest: aptKnows, absent: removable },
  },
  dnf: yumFamily('dnf', 'yum'),
  yum: yumFamily('yum'),
  zypper: {
    programs: ['zypper'],
    verbs: { present: 'install', latest: 'install', absent: 'remove', refresh: 'refresh' },
    preferred: ['-y'],
    restraints: { absent: ['--no-clean-deps'] },
    options: /^(-[yn]|--non-interactive|--no-confirm|--no-recommends|--no-clean-deps)$/,
    guards: { absent: removable },
    news: [100, 101, 102, 103, 106, 107],
  },
  pacman: {
    programs: ['pacman'],
    verbs: { present: '-S', latest: '-S', absent: '-R', refresh: '-Sy' },
    preferred: ['--noconfirm'],
    options: /^--(noconfirm|needed|noprogressbar)$/,
    guards: { present: sh`are_not_groups "$@"`, latest: sh`are_not_groups "$@"` },
  },
  apk: {
    programs: ['apk'],
    verbs: { present: 'add', latest: 'add --upgrade', absent: 'del', refresh: 'update' },
    preferred: [],
    options: /^--no-(progress|cache)$/,
    guards: { absent: removable },
  },
};
