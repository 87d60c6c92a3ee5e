export * from './every-page';
export * from './queries';
export * from './request';
export * from './workspace';
export type * as Schema from './schema.generated';
