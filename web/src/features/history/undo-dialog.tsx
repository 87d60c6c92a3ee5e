import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { mutate, request } from '~/api';
import { attempt, Dialog, Form, Loading, Notice, toast } from '~/ui';
import { UndoDocument, type UndoMutationVariables } from './history.generated';

/** Undoes, and offers the way back. */
export async function undo(target: UndoMutationVariables): Promise<void> {
  const { id } = (await mutate(UndoDocument, target)).undoChange;
  toast('Undone.', id ? { label: 'Redo', run: () => attempt(mutate(UndoDocument, { id })) } : undefined);
}

/** For many changes at once: a dry run first says what would happen. */
export function UndoDialog({ target, onClose }: { target: UndoMutationVariables; onClose: () => void }): ReactNode {
  const { data, error } = useQuery({
    queryKey: ['dry run', target],
    queryFn: () => request(UndoDocument, { ...target, dryRun: true }),
    staleTime: 'static',
    gcTime: 0,
  });
  const preview = data?.undoChange;
  return (
    <Dialog title="Undo all of this?" onClose={onClose}>
      {error && <Notice tone="red">{error.message}</Notice>}
      {!error && !preview && <Loading />}
      {preview && (
        <Form action="Undo" onSubmit={() => undo(target).then(onClose)} onCancel={onClose}>
          <p>
            This reverses {preview.undone === 1 ? 'one change' : `${preview.undone} changes`}, as one that can itself be
            undone. History will say:
          </p>
          <Notice>{preview.summary}</Notice>
        </Form>
      )}
    </Dialog>
  );
}
