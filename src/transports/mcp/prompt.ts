import type { Shape } from '../../core/index.js';

export interface Prompt<Arguments extends object = object> {
  name: string;
  title: string;
  description: string;
  arguments: Shape<Arguments>;
  /** Returns the message that the person sends by choosing it. */
  text(given: Arguments): string;
}
