export { ItemsModule } from './items.module.js';
export { Subjects } from './subjects.js';
