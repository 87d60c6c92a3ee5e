import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from './button';
import styles from './snippet.module.css';
import { attempt, toast } from './toasts';

/** Text to be copied, such as a command or a secret. */
export function Snippet({ label, children }: { label: string; children: string }): ReactNode {
  async function copy(): Promise<void> {
    if (!isSecureContext) throw new Error('Browsers copy only on https pages. Select the text and copy it.');
    await navigator.clipboard.writeText(children);
    toast('Copied.');
  }
  return (
    <div className={styles.snippet} role="group" aria-label={label}>
      <pre>{children}</pre>
      <IconButton icon={Copy} label={`Copy ${label}`} onClick={() => attempt(copy())} />
    </div>
  );
}
