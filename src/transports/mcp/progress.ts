import { ErrorCode, type ProgressNotification, type ProgressToken } from '@modelcontextprotocol/sdk/types.js';
import type { RawInput } from '../../core/index.js';
import { RpcError } from './rpc-error.js';
import type { Toolbox, ToolResult } from './toolbox.js';

/** A client that resets its timeout on progress hears something at least this often. */
const HEARTBEAT_MS = 20_000;

interface ToolRequest {
  name: string;
  arguments?: RawInput;
  _meta?: { progressToken?: ProgressToken };
}

/** Calls a tool, and keeps a client that sent a progress token informed while a slow one works. */
export async function callWithProgress(
  toolbox: Toolbox,
  { name, arguments: input, _meta: { progressToken } = {} }: ToolRequest,
  notify: (notification: ProgressNotification) => Promise<void>,
): Promise<ToolResult> {
  const unknown = toolbox.reasonUnknown(name);
  if (unknown) throw new RpcError(ErrorCode.InvalidParams, unknown);
  if (progressToken === undefined || !toolbox.isSlow(name)) return toolbox.call(name, input);
  let progress = 0;
  let message: string | undefined;
  const send = (latest = message): void => {
    message = latest;
    const params = { progressToken, progress: ++progress, message };
    // The client may have left, and the work goes on all the same.
    notify({ method: 'notifications/progress', params }).catch(() => undefined);
  };
  const heartbeat = setInterval(send, HEARTBEAT_MS);
  return toolbox.call(name, input, send).finally(() => clearInterval(heartbeat));
}
