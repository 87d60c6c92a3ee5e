import { Optional } from '../../core/index.js';
import { BOARD_ID } from '../../modules/boards/index.js';
import type { Scenario } from '../../modules/skills/index.js';
import type { Prompt } from './prompt.js';

class Place {
  @Optional(BOARD_ID, 'The id of a map of yours; leave it out to be asked') boardId?: string;
}

/** It only starts the run. The protocol stays behind get_doc, and the answers are kept on the server. */
export function scenarioPrompt({ slug, title, summary, estimatedQuestions }: Scenario): Prompt<Place> {
  return {
    name: slug,
    title,
    description: `${summary ?? 'An interview of your own that builds a map.'} Questions to expect: ${estimatedQuestions}.`,
    arguments: Place,
    text: ({ boardId }) => `Take me through the scenario ${JSON.stringify(title)} in Throughline.

1. ${boardId ? `Use the map whose boardId is ${boardId}.` : 'Ask me which of my maps to use, or whether to make a new one.'}
2. Call start_scenario with that boardId and the slug "${slug}", and follow the kickoff in its reply.
3. Ask me one thing at a time, and record each answer with advance_scenario.
4. At the stage "building", build the map and review it. Then call advance_scenario with complete true, and tell me what you made.`,
  };
}
