/** What ssh config says about one destination, with OpenSSH's defaults filled in and tokens expanded. */
export interface HostSettings {
  /** The name as it was asked for, without user or port. */
  alias: string;
  hostname: string;
  port: number;
  username: string;
  /** The message of `RefuseConnection`, which forbids logging in. */
  refusal: string | undefined;
  /** As configured, as absolute paths. */
  identityFiles: string[];
  /** Whether the default keys apply: there is no `IdentityFile`, not even `IdentityFile none`. */
  defaultIdentities: boolean;
  certificateFiles: string[];
  identitiesOnly: boolean;
  /** The agent's socket or pipe, from `IdentityAgent` or else `SSH_AUTH_SOCK`. */
  agentSocket: string | undefined;
  /** The socket to forward, if `ForwardAgent` asks for one. */
  forwardAgentSocket: string | undefined;
  /** `PreferredAuthentications`, less the methods that are switched off. Undefined if neither is configured. */
  authMethods: string[] | undefined;
  /** Each hop is a destination of its own, nearest first. */
  proxy: { kind: 'jump'; hops: string[] } | { kind: 'command'; command: string } | undefined;
  hostKeyAlias: string | undefined;
  userKnownHostsFiles: string[];
  globalKnownHostsFiles: string[];
  /** `RevokedHostKeys`: each is a list of public keys, or a key revocation list. */
  revokedHostKeysFiles: string[];
  /** Whether `StrictHostKeyChecking yes` refuses unknown hosts. */
  strictHostKeyChecking: boolean;
  /** `NoHostAuthenticationForLocalhost`: whether any key will do on a loopback address. */
  trustsLoopback: boolean;
  hashKnownHosts: boolean;
  connectTimeoutMs: number | undefined;
  /** Zero turns keepalive off. */
  serverAliveIntervalMs: number | undefined;
  serverAliveCountMax: number;
  compression: boolean;
  addressFamily: 'any' | 'inet' | 'inet6';
  /** The variables of `SendEnv` and `SetEnv`. The server takes only those that it allows. */
  environment: Record<string, string>;
  /** Whether `RequestTTY` asks for a terminal even for a command whose input is none. */
  forcesTerminal: boolean;
  /** What a terminal starts in place of a shell. Nothing else may run. */
  remoteCommand: string | undefined;
  /** The keywords that apply and are not honoured, where that could matter, such as `LocalForward`. */
  passedOver: string[];
  /** What only connecting applies, and may make it go elsewhere: `Match exec` or `CanonicalizeHostname`. */
  undecided?: string[];
  openSsh: OpenSshSettings;
  /** As written, with any leading `+`, `-` or `^`. */
  algorithms: Partial<Record<'kex' | 'cipher' | 'mac' | 'hostKey' | 'publicKey', string>>;
}

/** What ssh config says that concerns only the OpenSSH transport. */
export interface OpenSshSettings {
  /** Where a master for this host would listen. */
  controlPath: string | undefined;
  /** The same, as ssh spelt it before 9.6, if that differs. */
  oldControlPath: string | undefined;
  /** The lines that a child `ssh` is given as they were written, by keyword in lower case. */
  keywords: Record<string, string>;
  /** Whether the config asks for Kerberos, and does not merely allow it. */
  prefersKerberos: boolean;
}

/** Where ssh config is found, and what it may refer to. The defaults are those of `ssh`. */
export interface SshConfigOptions {
  /** Stands for `~`. When given, the machine's own files are read only if `systemConfigFile` says so. */
  home?: string | undefined;
  /** Read in place of `~/.ssh/config` and the system-wide file, as with `ssh -F`. */
  configFile?: string | undefined;
  /** The system-wide file, or `false` for none. The global known_hosts files lie beside it. */
  systemConfigFile?: string | false | undefined;
  /** The agent when there is no `IdentityAgent`, or `false` for none. Defaults to `SSH_AUTH_SOCK`. */
  agentSocket?: string | false | undefined;
  /** The variables that `${NAME}` and `SendEnv` can name. Its `SHELL` runs `Match exec`. */
  environment?: Readonly<Record<string, string | undefined>> | undefined;
}

/** These win over both the destination and ssh config, as `ssh -l` and `ssh -p` do. */
export interface DestinationOverrides {
  username?: string | undefined;
  port?: number | undefined;
  /** Replaces `HostName`. */
  hostname?: string | undefined;
}
