import { createContext, useContext } from 'react';
import type { Answer } from '~/api';
import type { ViewerQuery } from './app.generated';

export type Viewer = Answer<ViewerQuery>['me'] & { canEdit: boolean; isAdmin: boolean };

export const ViewerContext = createContext<Viewer | undefined>(undefined);

/** Who is signed in, and what their role lets them do in this workspace. */
export function useViewer(): Viewer {
  return useContext(ViewerContext)!;
}
