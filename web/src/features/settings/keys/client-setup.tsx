import { useState, type ReactNode } from 'react';
import { Button, Snippet } from '~/ui';
import { clientSnippets } from '~shared/client-setup';

/** What to paste into an assistant, one client at a time. */
export function ClientSetup({ secret }: { secret: string }): ReactNode {
  const [chosen, setChosen] = useState(0);
  const snippets = clientSnippets(location.origin, secret);
  const { client, step, text } = snippets[chosen]!;
  return (
    <div className="stack">
      <div className="row" role="group" aria-label="Assistant">
        {snippets.map((snippet, index) => (
          <Button
            key={snippet.client}
            tone={index === chosen ? 'plain' : 'quiet'}
            aria-pressed={index === chosen}
            onClick={() => setChosen(index)}
          >
            {snippet.client}
          </Button>
        ))}
      </div>
      <p className="soft">
        For {client}, {step}:
      </p>
      <Snippet label={`${client} set-up`}>{text}</Snippet>
    </div>
  );
}
