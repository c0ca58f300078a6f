import type { Abortable } from '@mcp-ssh/ssh-core';
import type { FixedScript } from '../shell/fixed-script.js';
import type { Script } from '../shell/script.js';

/** `enabled` and `disabled` are about boot. `restarted` and `reloaded` always act. */
export type ServiceState =
  'started' | 'stopped' | 'restarted' | 'reloaded' | 'enabled' | 'disabled';

/** Where to look for a service. */
export interface ServiceOptions extends Abortable {
  /** `user` is a systemd unit of the login's account or, after `sudo({ user })`, of that one. */
  scope?: ServiceScope | undefined;
}

/** How `services.ensure` acts. */
export interface EnsureServiceOptions extends ServiceOptions {
  /** With `enabled`, it may be left out. */
  state?: ServiceState | undefined;
  /** Says whether anything would change, and changes nothing. */
  dryRun?: boolean | undefined;
  /** Also sets whether it starts at boot. */
  enabled?: boolean | undefined;
  /** A command that must then succeed within 10 s, or the call is `EVALIDATE`. It runs without root. */
  check?: string | undefined;
}

/** Whether a service belongs to the machine or to one account. */
export type ServiceScope = 'system' | 'user';

/** How a service stands. */
export interface ServiceFacts {
  /** Whether it is running now. Missing if its init script cannot tell. */
  active?: boolean;
  /** Whether it starts at boot. */
  enabled: boolean;
  /** Explains a result that could mislead. */
  note?: string;
}

/** What `services.status` found. */
export interface ServiceReport extends ServiceFacts {
  /** The init system's own words for the state. */
  description: string;
}

/** A service's state after the call. After a dry run, it is the present one. */
export interface ServiceResult extends ServiceFacts {
  ok: true;
  changed: boolean;
}

/** A service that stops and restarts with another, as each cluster does with Debian's `postgresql`. */
export interface Part extends Pick<ServiceStatus, 'phase' | 'said'> {
  name: string;
  /** Starting the whole starts it too, and it should then stay running. */
  needed: boolean;
  failed: boolean;
}

export interface ServiceStatus {
  /** `between` is on its way up or down, or waiting to be started again. */
  phase: 'running' | 'stopped' | 'between' | 'unknown';
  enabled: boolean;
  /** Changes each time that the service starts. */
  instance?: string;
  /** Its main processes. This changes at each start too, but also when some daemons fork or reload. */
  pid?: string;
  /** Running, but perhaps only for the moment, between two crashes. */
  doubtful?: boolean;
  /** It, or a part that it needs, is stopped, and known not to be on its way up. */
  staysDown?: boolean;
  /** It is meant to run to an end, and its last run went well. */
  completed?: boolean;
  masked?: boolean;
  /** Its definition has changed on disk, and the init system has not read that yet. */
  outdated?: boolean;
  /** It is an account's own, and runs only while that account is logged in. */
  endsAtLogout?: boolean;
  /** The kind of unit, if it is one that cannot be enabled or disabled. */
  fixed?: string;
  parts?: Part[];
  /** The running units that need it, and so stop with it. */
  dependents?: string[];
  /** The sockets, timers and paths that start it on demand. */
  triggers?: { name: string; active: boolean; enabled: boolean }[];
  /** The init system's own words for the state. */
  said: string;
}

/** Every script finds the service's name in `$name`. */
export interface InitSystem {
  /** Defines what the actions call, `print_status`, which gives `key=value` lines, and `print_log`. */
  functions: FixedScript<'name'>;
  /** Whether only root gets a true answer from `print_status`. */
  statusNeedsRoot: boolean;
  /** `missing` if there is no such service, and `undefined` if the output is no answer. */
  parse(
    fields: Partial<Record<string, string>>,
    output: string,
  ): ServiceStatus | 'missing' | undefined;
  actions: Record<ServiceState, Script>;
  /** Each action as single commands, where sudoers allows no shell. */
  spellings?: (name: string, state: ServiceState) => string[][];
  /** The same for an account's own services, whose scripts all run as that account. */
  ofUser?: InitSystem;
}
