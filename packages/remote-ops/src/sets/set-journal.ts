import { randomBytes } from 'node:crypto';
import { hasCode, mayHaveHappened, type Abortable } from '@mcp-ssh/ssh-core';
import type { FileBackend } from '../backends/backend.js';
import { cannotSave } from '../backends/change-errors.js';
import { backendFor } from '../backends/choose-backend.js';
import { errorFromText } from '../backends/errors.js';
import type { Applied, Plan } from '../backends/plan.js';
import clearUpScript from '../backends/shell/clear-up.sh.js';
import { asProgram, linesOf } from '../backends/shell/program.js';
import { Reports } from '../backends/shell/reports.js';
import { Shell, type Finished } from '../backends/shell/shell.js';
import { watchOf, type Effects } from '../changes/journal.js';
import { nameWeight } from '../changes/retention.js';
import { NOTHING_SAVED } from '../changes/seal.js';
import { RemoteError } from '../errors.js';
import { Pace } from '../pace.js';
import type { Runner } from '../process/runner.js';
import { within } from '../process/within.js';
import { Script, sh } from '../shell/script.js';
import { Lifeline, SILENCE_MS } from './lifeline.js';
import lifelineScript from './scripts/lifeline.sh.js';
import revertScript from './scripts/revert-set.sh.js';
import setScript, { EXIT } from './scripts/set.sh.js';
import { bytesOf, planOf, stepsOf, summaryOf, type Part, type SetRecord } from './set-record.js';
import { allIn, announcing, describing, planning, type Aftermath } from './spell-set.js';

/** Beats come this often while they also show whether the link lives. */
const WATCHFUL_BEAT_MS = 1000;

export interface JournalTerms {
  changeId: string;
  /** Undefined for no timer. */
  revertAfterMs: number | undefined;
  /** How long each command of a revert may run. */
  commandMs: number;
}

/** What is left of a set after a part: nothing, more, or only a script that must pass. */
export type Remainder = 'nothing' | 'more' | Script;

/** A set's journal on the host, with the timer that takes it back. It is opened by the first thing that needs it. */
export class SetJournal {
  readonly changeId: string;
  readonly token = randomBytes(6).toString('hex');
  /** Over the link that leads to the host now. */
  runner: Runner;
  backend: FileBackend;
  record: SetRecord = { startedAt: new Date(), parts: [], effects: { services: [] } };
  /** `asked` if a call that would open it has failed. */
  state: 'none' | 'asked' | 'open' | 'maybe kept' = 'none';
  /** The names in the store, if the set's only part has confirmed it. */
  keptAmong: string[] | undefined;
  readonly #terms: JournalTerms;
  #endsWithPart = false;
  /** Whether a part has taken along the script that confirms the set, and no answer to that has come. */
  #mayConfirmItself = false;
  #confirming: Promise<Finished> | undefined;
  #aftermath: Aftermath = { before: [], after: [] };
  #isBehind = true;
  #lifeline: Lifeline | undefined;
  #beats: NodeJS.Timeout | undefined;
  #lastBeatAt = 0;

  constructor(runner: Runner, backend: FileBackend, terms: JournalTerms) {
    this.runner = runner;
    this.backend = backend;
    this.changeId = terms.changeId;
    this.#terms = terms;
  }

  get hasShell(): boolean {
    return this.backend.kind === 'shell';
  }

  get isSilent(): boolean {
    return this.#lifeline?.isSilent === true;
  }

  get nextPart(): string {
    return `part-${this.record.parts.length + 1}`;
  }

  /** The most that the timer still waits, if there is one. */
  get revertsInMs(): number | undefined {
    const { revertAfterMs = 0 } = this.#terms;
    if (!this.#hasTimer || this.#mayConfirmItself) return undefined;
    // It looks at the beats once a second.
    return Math.max(0, Math.round(this.#lastBeatAt + revertAfterMs + 2000 - performance.now()));
  }

  /**
   * A part that is all of the set confirms it too. The host finishes a part by itself, so that needs no timer.
   * If only a script remains, the part takes that along, and `confirm` gives its answer.
   */
  async applyPart(
    plan: Plan,
    part: Part,
    { remainder, signal }: Abortable & { remainder: Remainder },
  ): Promise<Applied> {
    const isAll = remainder === 'nothing' && this.hasShell && this.state === 'none';
    this.#endsWithPart = isAll;
    const grown = { ...this.record, parts: [...this.record.parts, part] };
    const journal = plan.journal && {
      ...plan.journal,
      changeId: `${this.changeId}/${this.nextPart}`,
      required: true,
    };
    // Each of these goes through every path of the set.
    const pace = new Pace(undefined);
    const announced = announcing(grown, this.#aftermath);
    const planned = await pace.pause().then(() => planning(grown, this.token));
    const described = await pace.pause().then(() => describing(grown));
    await pace.pause();
    const inSet = {
      enter: linesOf([this.#functions(), allIn([this.#opening(), sh`occupy_set`, announced])]),
      extend: allIn([
        planned,
        described,
        ...(isAll ? [sh`keep_set ${nameWeight(this.changeId, bytesOf(grown))} ''`] : []),
      ]),
    };
    if (!this.hasShell) await this.#saveOverSftp(grown, 'pending');
    // A transfer's script may be sent again.
    const followUp =
      typeof remainder === 'string' || plan.isTransfer
        ? undefined
        : inOpenSet(linesOf([remainder, this.keeping('', grown)]), [sh`occupy_set`]);
    this.#mayConfirmItself = followUp !== undefined;
    const applied = await this.#opens(() =>
      this.backend.apply({ ...plan, journal, inSet, followUp, setId: this.changeId }, { signal }),
    ).catch((error: unknown) => {
      this.#mayConfirmItself &&= mayHaveHappened(error);
      throw error;
    });
    this.#confirming = applied.followUp;
    this.record = grown;
    this.#isBehind = false;
    if (isAll) this.keptAmong = applied.records;
    return applied;
  }

  /** For a part that the host has made by itself. The next script tells the host. */
  grow(parts: readonly Part[]): void {
    this.record = { ...this.record, parts };
    this.#isBehind = true;
  }

  /** Saves what a revert must do, before that becomes necessary. */
  async expect(effects: Effects, aftermath: Aftermath): Promise<void> {
    const [record, before] = [this.record, this.#aftermath];
    this.record = { ...record, effects };
    this.#aftermath = aftermath;
    const stopped = (error: unknown): never => {
      [this.record, this.#aftermath] = [record, before];
      throw error;
    };
    await this.run(allIn([announcing(this.record, aftermath), planning(this.record, this.token)]))
      .then((finished) => this.require(finished))
      .catch(stopped);
  }

  /** Runs a script in the open set, which nobody takes back meanwhile. It has the functions of set.sh. */
  async run(body: Script, { signal }: Abortable = {}, runner = this.runner): Promise<Finished> {
    const { record } = this;
    const catchingUp = this.#isBehind
      ? [announcing(record, this.#aftermath), planning(record, this.token), describing(record)]
      : [];
    const program = linesOf([
      clearUpScript(),
      this.#functions(),
      inOpenSet(body, [this.#opening(), sh`occupy_set`, ...catchingUp]),
    ]);
    return this.#opens(async () => {
      const finished = await this.#send(runner, program, 'go on with', signal);
      const isRefusal = finished.code === EXIT.unsaved || finished.code === EXIT.gone;
      if (isRefusal || (finished.code === 1 && this.state !== 'open')) this.require(finished);
      this.#isBehind = false;
      return finished;
    });
  }

  /** Throws unless a script has succeeded. */
  require({ code, stderr }: Finished): void {
    if (code === 0) return;
    const what = `change ${this.changeId}`;
    if (code === EXIT.unsaved)
      throw cannotSave('make', what, stderr.trim().slice(-300) || NOTHING_SAVED);
    if (code !== EXIT.gone) throw errorFromText(stderr, 'go on with', what);
    throw new RemoteError('ECONFLICT', `The host has stopped waiting for ${what}`, {
      details: { gone: true },
    });
  }

  /** A script that confirms the set. After a lost answer, only the host knows whether it has. */
  keeping(undoes = '', record = this.record): Script {
    return sh`keep_set ${nameWeight(this.changeId, bytesOf(record))} ${undoes} && report_records`;
  }

  /** The name of the file that tells the store how large the set is. */
  get weight(): string {
    return nameWeight(this.changeId, bytesOf(this.record));
  }

  /** Runs a script that ends in `keeping`, and gives the names in the store if it got that far. */
  async confirm(body: Script, options: Abortable, runner = this.runner): Promise<Finished> {
    try {
      const finished = await (this.#confirming ?? this.run(body, options, runner));
      this.#mayConfirmItself = false;
      return finished;
    } catch (error) {
      if (mayHaveHappened(error)) this.state = 'maybe kept';
      throw error;
    }
  }

  async keepOverSftp(): Promise<void> {
    this.state = 'maybe kept';
    await this.#saveOverSftp(this.record, 'applied');
  }

  /** What the host's revert answered, or undefined if it cannot be reached. */
  async revert(isInDoubt: boolean): Promise<{ code: number; reports: Reports } | undefined> {
    this.#stopBeating();
    try {
      if (!this.hasShell) {
        await this.backend.revert(this.changeId, {});
        return { code: 0, reports: new Reports([]) };
      }
      const { code, stdout } =
        (await this.#lifeline?.revert()) ?? (await this.#revertAnew(isInDoubt));
      return { code, reports: Reports.parse(stdout) };
    } catch {
      return undefined;
    }
  }

  /** Makes sure of the timer and the lifeline, before a change that may leave no way to start them. */
  async secure(): Promise<void> {
    if (this.state !== 'open') this.require(await this.run(sh`:`));
    this.#beatEvery(WATCHFUL_BEAT_MS);
    if (!this.#lifeline || this.#lifeline.hasEnded) await within(SILENCE_MS, this.#beat());
  }

  /** Goes on over another link. */
  async moveTo(runner: Runner): Promise<void> {
    this.close();
    this.runner = runner;
    this.backend = await backendFor(runner, undefined);
    await this.secure();
  }

  /** From here on the timer runs down, since only a fresh login may disarm it. */
  lastBeat(): void {
    this.#stopBeating();
    void this.#beat();
  }

  #stopBeating(): void {
    clearInterval(this.#beats);
  }

  close(): void {
    this.#stopBeating();
    this.#lifeline?.close();
    this.#lifeline = undefined;
  }

  get #hasTimer(): boolean {
    return this.#terms.revertAfterMs !== undefined && this.hasShell && !this.#endsWithPart;
  }

  async #revertAnew(isInDoubt: boolean): Promise<Finished> {
    await this.runner.as(undefined).exec(sh`:`, { timeoutMs: 2 * SILENCE_MS });
    // A part whose answer was lost may still be on its way, and must find the set taken back.
    const opening = isInDoubt && this.state === 'asked' && this.#opening();
    const program = linesOf([
      this.#functions(),
      opening,
      sh`[ -e "$set_folder/by-$set_token" ] || exit ${EXIT.gone}`,
      sh`exec sh "$set_folder/revert.sh" </dev/null`,
    ]);
    return this.#send(this.runner, program, 'take back', undefined);
  }

  #send(runner: Runner, program: Script, action: string, signal?: AbortSignal): Promise<Finished> {
    const { script, stdin } = asProgram(program);
    const job = { action, path: `change ${this.changeId}`, script, signal };
    return new Shell(runner).change(job, { stdin });
  }

  async #opens<T>(work: () => Promise<T>): Promise<T> {
    const { revertAfterMs = 0 } = this.#terms;
    if (this.state === 'open' || this.state === 'maybe kept') return work();
    this.state = 'asked';
    // The timer is armed partway through a part, which may run on for longer than it waits.
    if (this.#hasTimer) this.#beatEvery(revertAfterMs / 3);
    try {
      const result = await work();
      this.state = 'open';
      return result;
    } finally {
      this.#lastBeatAt = performance.now();
    }
  }

  #beatEvery(ms: number): void {
    this.#stopBeating();
    const { revertAfterMs = Infinity } = this.#terms;
    this.#beats = setInterval(() => void this.#beat(), Math.min(ms, revertAfterMs / 3));
  }

  #beat(): Promise<boolean> {
    if (!this.#lifeline || this.#lifeline.hasEnded)
      this.#lifeline = new Lifeline(
        this.runner,
        lifelineScript(this.#names()),
        `watch over change ${this.changeId}`,
      );
    this.#lastBeatAt = performance.now();
    return this.#lifeline.beat();
  }

  #names(): { set_id: string; set_token: string } {
    return { set_id: this.changeId, set_token: this.token };
  }

  #functions(): Script {
    return setScript(this.#names());
  }

  #opening(): Script {
    if (this.state === 'open' || this.state === 'maybe kept') return new Script(':');
    const { revertAfterMs, commandMs } = this.#terms;
    const reverting = revertScript({
      patience: Math.ceil((revertAfterMs ?? 0) / 1000),
      seconds: Math.ceil(commandMs / 1000),
      set_token: this.token,
      set_home: this.backend.home,
    });
    return sh`open_set ${reverting.toString()} ${this.#hasTimer ? '1' : ''} ${planOf(this.record, this.token)}`;
  }

  async #saveOverSftp(record: SetRecord, state: 'pending' | 'applied'): Promise<void> {
    const isNew = this.state === 'none';
    try {
      await this.backend.saveSet?.({
        changeId: this.changeId,
        summary: summaryOf(record),
        plan: planOf(record, this.token),
        isNew,
        kept:
          state === 'applied'
            ? { watch: watchOf(stepsOf(record)), weight: this.weight }
            : undefined,
      });
    } catch (error) {
      if (!hasCode(error, 'EFS')) throw error;
      throw cannotSave('make', `change ${this.changeId}`, error.message);
    }
  }
}

/** Runs `body` once each of `entering` has succeeded, and then clears up and exits. */
function inOpenSet(body: Script, entering: Script[]): Script {
  return linesOf([
    sh`trap : HUP PIPE; in_set() (`,
    body,
    sh`)`,
    allIn([...entering, sh`in_set`]),
    sh`status=$?; clear_up; exit "$status"`,
  ]);
}
