import { unique, type Client } from './client.js';

/** The flow and orchestration tools, for one key. */
export class Worker {
  constructor(readonly client: Client) {}

  flow(action: string, more = {}) {
    return this.client.tool('kb_flow', { action, ...more });
  }

  orchestrate(action: string, more = {}) {
    return this.client.tool('kb_orchestrate', { action, ...more });
  }

  async newFlow(more = {}) {
    const flow = { id: unique('flow'), kind: 'act', prompt: { instructions: 'Do the work.' }, ...more };
    return (await this.flow('save', { flow_json: JSON.stringify(flow) })).id as string;
  }

  /** By default: build, which repeats on failure; review, which waits; done. */
  async newMachine(more = {}) {
    const machine = {
      id: unique('machine'),
      states: [{ id: 'build', flow: await this.newFlow() }, { id: 'review' }, { id: 'done', final: true }],
      transitions: [
        { state: 'build', on: 'ok', to: 'review' },
        { state: 'build', on: 'failed', to: 'build' },
        { state: 'review', on: 'approved', to: 'done' },
      ],
      ...more,
    };
    await this.orchestrate('save', { orchestration_json: JSON.stringify(machine) });
    return machine;
  }

  async start(id: string, more = {}) {
    return (await this.orchestrate('start', { id, ...more })).instances[0];
  }

  /** Takes the next piece of work and finishes it. */
  async work(id: string, ending = {}) {
    const { run, prompt } = await this.orchestrate('next', { id });
    return { prompt, ...(await this.flow('finish', { id: run, ...ending })) };
  }

  async instance(id: string) {
    return (await this.orchestrate('status', { id })).instances[0];
  }
}
