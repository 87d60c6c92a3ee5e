// The prompt of a run. An assistant that has read nothing else must be able to do the work from it.
import { count, head } from '../../../core/index.js';
import { livesInSection, MAIN, type NodeType, type WorkItem } from '../../knowledge-base/index.js';
import type { Catalog } from '../flows/flow-rules.js';
import type { RunEntity } from './run.entity.js';

const MAX_QUOTED_LENGTH = 8000;
const MAX_WORK_LENGTH = 16_000;
const MAX_TYPES_LENGTH = 20_000;

/** Where a run stands in its orchestration. */
export interface MachinePosition {
  orchestration: string;
  state: string;
  /** Where each outcome leads. */
  outcomes: Record<'ok' | 'failed', string>;
}

export interface BriefFacts {
  run: RunEntity;
  catalog: Catalog;
  /** `hold` says on what terms the run has it to itself. */
  work?: WorkItem & { markdown: string; hold?: string };
  gitBranch?: string | null;
  /** What earlier runs and signals have passed on, oldest first. */
  notes: string[];
  position?: MachinePosition;
}

export function writeBrief(facts: BriefFacts): string {
  const { run, notes, position } = facts;
  const { flow } = run;
  const place = position && ` It is the step "${position.state}" of the orchestration ${position.orchestration}.`;
  const parts = [
    `# ${flow.name}\n\nYou have taken on the run ${run.id}.${place ?? ''}`,
    `## Instructions\n\n${flow.prompt.instructions}`,
    notes.length > 0 && `## What happened before\n\n${notes.join('\n\n')}`,
    workSection(facts),
    flow.source && `## Source\n\nRead from ${flow.source.kind}: ${flow.source.ref}`,
    readersSection(facts),
    typesSection(facts),
    writingSection(facts),
    reportingSection(facts),
  ];
  return parts.filter(Boolean).join('\n\n');
}

/** Sets a text apart, so that what others wrote is not taken for the brief's own instructions. */
export function quoted(text: string, maxLength = MAX_QUOTED_LENGTH): string {
  const shown = text.length > maxLength ? `${head(text, maxLength)}… (cut; kb_read has the rest)` : text;
  return shown.replaceAll(/^/gm, '> ');
}

function workSection({ work }: BriefFacts): string | undefined {
  if (!work) return undefined;
  const hold = work.hold ? `\n\n${work.hold}` : '';
  return `## Work item\n\n${work.key}, now ${work.state}:\n\n${quoted(work.markdown, MAX_WORK_LENGTH)}${hold}`;
}

function readersSection({ run, catalog }: BriefFacts): string | undefined {
  const readers = catalog.personas.filter(({ id }) => run.flow.targets.personas.includes(id));
  if (readers.length === 0) return undefined;
  return `## Who will read it\n\n${readers.map(({ name, description }) => `- **${name}**: ${description}`).join('\n')}`;
}

function typesSection({ run, catalog }: BriefFacts): string {
  const { nodeTypes } = run.flow.targets;
  const inScope = [...catalog.types.values()].filter(({ id }) => nodeTypes.length === 0 || nodeTypes.includes(id));
  const inFull = inScope.map(describeType).join('\n');
  const listing =
    inFull.length <= MAX_TYPES_LENGTH
      ? inFull
      : `${inScope.map(({ id }) => id).join(', ')}. kb_admin get_type has the fields of each.`;
  return `## Node types that you may write\n\n${listing || 'There are none, so write only pointers and links.'}`;
}

function describeType({ id, description, fields, template }: NodeType): string {
  const lines = fields.map((field) => {
    const place = livesInSection(field) ? `the section "${field.label}"` : `the field ${field.name}`;
    return `  - ${place}: ${field.type}${field.required ? ', required' : ''}`;
  });
  const outline = template
    ? [`  - a document along these lines:\n${quoted(template.trim()).replaceAll(/^/gm, '    ')}`]
    : [];
  return [`- **${id}**${description && `: ${description}`}`, ...lines, ...outline].join('\n');
}

function writingSection({ run, gitBranch }: BriefFacts): string {
  const { branch, id, flow } = run;
  const maxNodes = flow.limits?.maxNodes;
  const lines = [
    branch === MAIN
      ? 'This run writes to main. Look with kb_read find before you add a node.'
      : `This run writes to the branch ${branch}. Pass branch="${branch}" to kb_read, and look with find before you add a node.`,
    gitBranch && `The code for this work is on the git branch ${gitBranch}.`,
    `Pass run="${id}" to every kb_write, as in: kb_write(action="add_node", kind="TYPE", id="short-name", title="…", run="${id}", content_json=…). Use action="update" for a node that exists, and action="link" to relate two.`,
    'content_json is {"fields": {…}, "document": [{"type": "section", "title": "…", "children": [{"type": "markdown", "text": "…"}]}]}. Prose goes in the document, never in "body" or "fields".',
    maxNodes !== undefined && `You may write ${count(maxNodes, 'node')} at most.`,
  ];
  return `## How to write back\n\n${bullets(lines)}`;
}

function reportingSection({ run, position }: BriefFacts): string {
  const { id, flow, leaseSeconds } = run;
  const stages = flow.prompt.stages.map((stage) => `${stage.id} (${stage.label})`).join(', ');
  const lease = leaseSeconds % 60 === 0 ? count(leaseSeconds / 60, 'minute') : count(leaseSeconds, 'second');
  const lines = [
    `As you begin each stage, call kb_flow(action="progress", id="${id}", stage="…", message="one line"). ${stages ? `The stages are: ${stages}.` : 'Name the stages yourself.'}`,
    `Progress and writes renew your lease. After ${lease} without either, the run is closed and your calls are refused.`,
    `When the work is done, call kb_flow(action="finish", id="${id}", outcome="ok", message="what you did"), with commit="HASH" if you made a git commit.${position ? ` ${position.outcomes.ok}` : ''}`,
    `If you cannot do it, finish with outcome="failed" and a message that says why.${position ? ` ${position.outcomes.failed}` : ''}`,
  ];
  return `## Report and finish\n\n${bullets(lines)}`;
}

function bullets(lines: (string | false | null | undefined)[]): string {
  return lines
    .filter(Boolean)
    .map((line) => `- ${line}`)
    .join('\n');
}
