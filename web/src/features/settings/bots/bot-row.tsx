import { RefreshCw, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { mutate, type Schema } from '~/api';
import { Badge, Menu, MenuItem, Time, type Tone } from '~/ui';
import { Confirm, Summary } from '../shared/parts';
import {
  DeleteBotDocument,
  RenewPairingDocument,
  type ListedBotFragment,
  type PairingFragment,
} from './bots.generated';

const STATES: Record<Schema.BotState, [name: string, tone: Tone]> = {
  starting: ['Starting', 'grey'],
  polling: ['Listening', 'green'],
  retrying: ['Retrying', 'amber'],
  ended: ['Ended', 'red'],
};

interface BotRowProps {
  bot: ListedBotFragment;
  map?: string;
  onCode(pairing: PairingFragment): void;
}

export function BotRow({ bot, map, onCode }: BotRowProps): ReactNode {
  const [dialog, setDialog] = useState<'renew' | 'delete'>();
  const close = (): void => setDialog(undefined);
  const { id, name, username, paired, pairedWith, state, lastProblem, lastProblemAt } = bot;
  const [stateName, tone] = STATES[state];
  const renew = async (): Promise<void> => onCode((await mutate(RenewPairingDocument, { id })).renewBotPairingCode);
  return (
    <li>
      <Summary name={name} badges={<Badge tone={tone}>{stateName}</Badge>}>
        {[`@${username}`, map && `On ${map}`, paired ? `Paired with ${pairedWith}` : 'Not paired']
          .filter(Boolean)
          .join(' · ')}
        {state === 'ended' && <div>Its key was revoked, or its map deleted.</div>}
        {lastProblemAt && (
          <div>
            Last problem, <Time at={lastProblemAt} />: {lastProblem}
          </div>
        )}
      </Summary>
      <Menu label={`Manage ${name}`}>
        {state !== 'ended' && (
          <MenuItem icon={RefreshCw} onSelect={() => setDialog('renew')}>
            New pairing code
          </MenuItem>
        )}
        <MenuItem icon={Trash2} isDangerous onSelect={() => setDialog('delete')}>
          Delete
        </MenuItem>
      </Menu>
      {dialog === 'renew' && (
        <Confirm title={`Pair ${name} anew?`} action="Get a new code" onClose={close} onSubmit={renew}>
          It takes no tasks from anyone until it is sent the new code.
        </Confirm>
      )}
      {dialog === 'delete' && (
        <Confirm
          title={`Delete ${name}?`}
          action="Delete"
          onClose={close}
          onSubmit={() => mutate(DeleteBotDocument, { id })}
        >
          Its token is erased and its key revoked. What it wrote stays.
        </Confirm>
      )}
    </li>
  );
}
