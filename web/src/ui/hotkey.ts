import { useEffect, useEffectEvent } from 'react';

/** `mod+k` is Cmd or Ctrl with K. A bare key, such as `c`, does nothing while someone is typing or a dialog is open. */
export function useHotkey(combination: string, handler: () => void): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const isModified = event.metaKey || event.ctrlKey;
    if (event.altKey || `${isModified ? 'mod+' : ''}${event.key?.toLowerCase()}` !== combination) return;
    if (!isModified && (event.target as Element).closest('input, textarea, select, dialog, [role=menu]')) return;
    event.preventDefault();
    handler();
  });
  useEffect(() => {
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, []);
}
