import { hasCode } from '@mcp-ssh/ssh-core';

/** Whether an error leaves its link as the only way to mend a lockout. Such a link must not be closed, expire or be evicted. */
export function mayBeLastWayIn(error: unknown): boolean {
  return hasCode(error, 'ELOCKOUT') && error.details.reverted !== true;
}
