// Where ACLs cannot be seen, a private copy stands in for a file while that is written out of sight.
// A kill or a power loss can leave it there.
import { hasCode, type Abortable } from '@mcp-ssh/ssh-core';
import { Pace } from '../pace.js';
import { childOf, folderOf } from '../paths/paths.js';
import type { FileBackend } from './backend.js';
import type { Survey, SurveyRequest } from './survey.js';

const STAGE = /(^|\/)\.mcp-ssh-[\da-f]+(-kept)?$/;

export function isStage(path: string): boolean {
  return STAGE.test(path);
}

export function looksLikeStandIn({ type, mode = 0o777 }: { type: string; mode?: number }): boolean {
  return type === 'file' && (mode & 0o7077) === 0;
}

/** Puts back the files for which a survey has found copies standing, and then asks again. */
export async function withoutStandIns(
  backend: FileBackend,
  request: SurveyRequest,
  survey: Survey,
  options: Abortable,
): Promise<Survey> {
  const pace = new Pace(options.signal);
  const suspects = new Set<string>();
  for (const { path, stat, isBesideHidden, members } of survey.found) {
    if (isBesideHidden && stat && looksLikeStandIn(stat)) suspects.add(path);
    if (!members) continue;
    const folders = new Set<string>();
    await pace.over(
      members.keys(),
      (name) => isStage(name) && folders.add(folderOf(childOf(path, name))),
    );
    if (folders.size === 0) continue;
    await pace.over(members, ([name, member]) => {
      const inside = childOf(path, name);
      if (looksLikeStandIn(member) && folders.has(folderOf(inside))) suspects.add(inside);
    });
  }
  if (suspects.size === 0) return survey;
  const isMended = await backend.mend([...suspects], options).catch((error: unknown) => {
    // The copy is whole, and a delete must still be able to make room.
    if (hasCode(error, 'EFS') && /^(ENOSPC|EDQUOT)$/.test(String(error.details.reason)))
      return true;
    throw error;
  });
  return isMended ? backend.survey(request, options) : survey;
}
