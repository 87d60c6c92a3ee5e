import { MessageSquareQuote, ShieldAlert, ShieldCheck, ShieldOff, SquareTerminal, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Schema } from '~/api';
import { Badge, type Tone } from '~/ui';

export const PROOFS: Record<Schema.SliceProof, { name: string; about: string; tone: Tone; icon: LucideIcon }> = {
  none: { name: 'No proof', about: 'It has no current evidence, and no check passed.', tone: 'grey', icon: ShieldOff },
  claimed: {
    name: 'Words only',
    about: 'It has evidence in words, and no check passed.',
    tone: 'amber',
    icon: MessageSquareQuote,
  },
  ran: {
    name: 'Assistant ran it',
    about: 'An assistant reported a pass, and nobody else has.',
    tone: 'blue',
    icon: SquareTerminal,
  },
  checked: { name: 'Checked', about: 'An integration or a person reported a pass.', tone: 'green', icon: ShieldCheck },
};

interface Proven {
  proof: Schema.SliceProof;
  override?: { reason: string } | null;
}

/** What a card's being done rests on. A pass of one check must not hide that the card shipped past another. */
export function ProofBadge({ card: { proof, override } }: { card: Proven }): ReactNode {
  const overridden = override && {
    name: 'Overridden',
    about: override.reason,
    tone: 'red' as const,
    icon: ShieldAlert,
  };
  const { name, about, tone, icon: Icon } = overridden || PROOFS[proof];
  return (
    <Badge tone={tone} title={about}>
      <Icon role="img" aria-label="Proof" /> {name}
    </Badge>
  );
}
