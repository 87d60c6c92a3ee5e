import type { Permission, Reach, Role } from '../../core/index.js';

const onSkills = (role: Role, reach: Reach): Permission => ({ role, reach, toolset: 'skills' });

export const READ_GUIDANCE = onSkills('viewer', 'branch');
export const READ_SCENARIOS = onSkills('viewer', 'map');
export const RUN_SCENARIOS = onSkills('editor', 'map');
export const READ_SKILLS = onSkills('viewer', 'workspace');
export const WRITE_SKILLS = onSkills('editor', 'workspace');
export const PUT_IN_FORCE = onSkills('editor', 'full');
