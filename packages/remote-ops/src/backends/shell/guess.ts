// Sends plans along with their survey, so that a change takes one round trip where one of them fits.
import type { Abortable } from '@mcp-ssh/ssh-core';
import { Pace } from '../../pace.js';
import { sh, type Script } from '../../shell/script.js';
import type { Guess, Guessed, Premise } from '../guess.js';
import { unexpectedAnswer } from '../rows.js';
import { appliedIn, deliver, failureOf, needsUmask, receiving } from './apply.js';
import guessScript from './guess.sh.js';
import { linesOf } from './program.js';
import { Reports } from './reports.js';
import { itemByItem } from './send-items.js';
import type { Shell } from './shell.js';
import { needsFullEngine, spellEngine, spellPlan } from './spell-plan.js';
import { answerTo, LARGEST_ANSWER, questionOf, type Question } from './survey.js';

export async function applyGuess(
  shell: Shell,
  home: string,
  guess: Guess,
  { signal }: Abortable,
): Promise<Guessed> {
  const { request, earlier, plans } = guess;
  const first = plans[0]?.plan;
  if (!first) throw unexpectedAnswer();
  const question = questionOf(home, request);
  const shipment = itemByItem(first);
  const cases: Script[] = [];
  for (const [index, { plan, premise }] of plans.entries()) {
    const spelt = await spellPlan(plan, receiving(plan, shipment), new Pace(signal));
    cases.push(sh`${index})`, spelt, ...completing(plan.path, premise), sh`;;`);
  }
  const program = linesOf([
    sh`look() (`,
    choosing(question, guess, first.path),
    sh`)`,
    sh`{ choice=$(look 4>&1 >&3 3>&- </dev/null); } 3>&1 || exit`,
    sh`[ "$choice" ] || exit 0`,
    spellEngine(plans.map(({ plan }) => plan)),
    sh`case \${choice%% *} in`,
    ...cases,
    sh`esac`,
    sh`apply_plan`,
  ]);
  const makesFiles = plans.some(({ plan }) => needsUmask(plan));
  const finished = await deliver(
    shell,
    first,
    { program, shipment, maxBytes: LARGEST_ANSWER, makesFiles },
    { signal },
  );
  const reports = Reports.parse(finished.stdout, question.marker);
  const plan = plans[reports.number('picked') ?? -1]?.plan;
  if (!plan) return { survey: await answerTo(question, finished, signal) };
  if (finished.code !== 0) throw failureOf(plan, finished, reports);
  const { found } = await answerTo(question, finished);
  return { survey: { ...earlier, found }, landed: { plan, applied: appliedIn(reports) } };
}

/** The survey, of which the part about the host is left out if a plan fits. */
function choosing(question: Question, guess: Guess, path: string): Script {
  const { earlier, leastFreeBytes, plans } = guess;
  const { records } = earlier.store;
  return linesOf([
    sh`wants_digest=1`,
    question.probing,
    guessScript({
      guessed_path: path,
      surroundings: earlier.surroundings,
      records: `${records.length} ${records.at(-1) ?? ''}`,
      least_free: Math.ceil(leastFreeBytes / 1024),
    }),
    sh`pick_plan() {`,
    ...plans.map((each, index) => sh`picked=${index} && ${testOf(each)} && return`),
    sh`}`,
    sh`choose_plan || survey_host`,
  ]);
}

function testOf({ premise, plan }: Guess['plans'][number]): Script {
  if (premise.finds === 'nothing') return sh`finds_nothing`;
  if (premise.finds === 'this file') return sh`finds_this_file ${premise.fingerprint}`;
  const test = sh`finds_another_file ${premise.thanSha256} ${premise.mostBytes}`;
  return needsFullEngine(plan) ? test : sh`[ ! -x "$path" ] && ${test}`;
}

/** Gives a plan what only the survey could tell: the fingerprint to expect, and the digest for its journal. */
function completing(path: string, premise: Premise): Script[] {
  if (premise.finds !== 'another file') return [];
  return [
    sh`stand_in=${premise.standIn}`,
    sh`check_expected() { expect ${path} "\${choice#* }"; }`,
    sh`case $plan in *"$stand_in"*) plan=\${plan%%"$stand_in"*}\${choice##* }\${plan#*"$stand_in"} ;; esac`,
  ];
}
