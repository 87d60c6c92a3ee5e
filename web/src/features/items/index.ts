export * from './item-link';
export * from './item-picker';
export * from './links-panel';
export * from './proof';
export * from './stage';
