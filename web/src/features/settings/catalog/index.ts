export { FlowsSettings } from './flows';
export { OrchestrationsSettings } from './orchestrations';
export { PersonasSettings } from './personas';
export { TypesSettings } from './types';
