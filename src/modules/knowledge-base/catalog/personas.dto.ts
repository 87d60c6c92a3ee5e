import { Field, integer, list, Optional, shape, text } from '../../../core/index.js';
import { DESCRIPTION, NAME, NamedInput, PERSONA_ID } from './types.dto.js';

export class Persona {
  @Field(PERSONA_ID) id!: string;
  @Field(NAME) name!: string;
  @Field(DESCRIPTION, 'Who this reader is, and what they come for') description!: string;
}

export class PersonaList {
  @Field(list(shape(() => Persona))) personas!: Persona[];
}

export class PersonaIdInput {
  @Field(PERSONA_ID) id!: string;
}

export class SavePersonaInput extends NamedInput {
  @Optional(text({ max: 4000 }), 'Required for a new persona') description?: string;
  @Optional(integer({ min: 1 }), 'Its place in the order, from 1; a new one goes last') position?: number;
}
