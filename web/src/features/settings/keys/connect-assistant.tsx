import { Plug } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { mutate, to } from '~/api';
import { attempt, Button } from '~/ui';
import { ClientSetup } from './client-setup';
import { CreateKeyDocument } from './keys.generated';

/** The short way to a first assistant: a key with no limits but an assistant's own. */
export function ConnectAssistant(): ReactNode {
  const [secret, setSecret] = useState<string | null>();
  const [isBusy, setIsBusy] = useState(false);

  async function connect(): Promise<void> {
    setIsBusy(true);
    const answer = await attempt(mutate(CreateKeyDocument, { name: 'My assistant' }));
    setSecret(answer?.createKey.secret);
    setIsBusy(false);
  }

  return secret ? (
    <div className="stack">
      <ClientSetup secret={secret} />
      <p className="soft small">
        The key is shown only this once. You can revoke it under <Link to={to('settings', 'keys')}>Keys</Link>.
      </p>
    </div>
  ) : (
    <div>
      <Button tone="primary" icon={Plug} disabled={isBusy} onClick={connect}>
        Connect an assistant
      </Button>
    </div>
  );
}
