export type { Chat, ChatMessage } from './chat.dto.js';
export { chatApi, ChatModule } from './chat.module.js';
export * from './chat.operations.js';
