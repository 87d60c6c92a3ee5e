export const SHAPES = ['right', 'down', 'both-sides', 'radial'] as const;

export type MapShape = (typeof SHAPES)[number];
