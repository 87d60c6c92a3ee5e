import type { ReactNode } from 'react';
import { Snippet } from '~/ui';

/** What to paste into a CI job, for it to report a check. */
export function IntegrationSetup(): ReactNode {
  const step = String.raw`npm test && result=passed || result=failed
curl -fsS "${location.origin}/api/v1/slices/$CARD/checks" \
  -H "Authorization: Bearer $THROUGHLINE_KEY" \
  -H "Content-Type: application/json" \
  -d '{"name": "tests", "status": "'$result'",
       "commit": "'$(git rev-parse HEAD)'"}'
test $result = passed`;
  return (
    <div className="stack">
      <p className="soft">
        Keep the key in your CI’s secret <code>THROUGHLINE_KEY</code>, set <code>CARD</code> to the card’s ref, and run
        your tests this way:
      </p>
      <Snippet label="CI step">{step}</Snippet>
    </div>
  );
}
