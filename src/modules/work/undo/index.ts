export * from './undo.module.js';
