import { useRef } from 'react';
import { ApiError } from '~/api';

type Save = (write: (version?: number) => Promise<unknown>) => Promise<void>;

/** Writes against the version that a form was opened on. After a warning of a conflict, the next save replaces that change. */
export function useVersion(opened?: number): Save {
  const version = useRef(opened);
  return async (write) => {
    try {
      await write(version.current);
    } catch (error) {
      if (!(error instanceof ApiError && 'currentVersion' in error.details)) throw error;
      version.current = error.details.currentVersion as number;
      throw new Error('This was changed elsewhere since you opened it. Save again to replace that change with yours.', {
        cause: error,
      });
    }
  };
}
