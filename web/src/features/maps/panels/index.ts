export { BlockPanel } from './block-panel';
export { ChatPanel } from './chat-panel';
export { MapMenu } from './map-menu';
export { ShareDialog } from './share-dialog';
