import { fieldsOf, type FieldSpec } from './field.js';
import { MAX_INTEGER, type Shape, type ValueType } from './value-types.js';

export interface JsonSchema {
  type?: string;
  description?: string;
  properties?: Record<string, JsonSchema>;
  required?: string[];
  items?: JsonSchema;
  enum?: readonly string[];
  [keyword: string]: unknown;
}

/** What differs between the documents that describe fields: MCP inlines shapes and omits bounds, and OpenAPI uses `$ref`. */
export interface SchemaStyle {
  nested(target: Shape): JsonSchema;
  finish(schema: JsonSchema, field: FieldSpec): JsonSchema;
}

export function objectSchema(fields: readonly FieldSpec[], style: SchemaStyle): JsonSchema {
  const required = fields.filter((field) => field.presence === 'required').map((field) => field.name);
  return {
    type: 'object',
    properties: Object.fromEntries(fields.map((field) => [field.name, fieldSchema(field, style)])),
    required: required.length > 0 ? required : undefined,
  };
}

export function shapeSchema(target: Shape, style: SchemaStyle): JsonSchema {
  return objectSchema(fieldsOf(target), style);
}

export function fieldSchema(field: FieldSpec, style: SchemaStyle): JsonSchema {
  return style.finish({ ...valueSchema(field.type, style), description: field.description }, field);
}

function valueSchema(type: ValueType, style: SchemaStyle): JsonSchema {
  switch (type.kind) {
    case 'text':
      return { type: 'string', minLength: type.min, maxLength: type.max };
    case 'id':
      return { type: type.form === 'integer' ? 'integer' : 'string' };
    case 'integer':
    case 'number':
      return { type: type.kind, minimum: type.min, maximum: type.max === MAX_INTEGER ? undefined : type.max };
    case 'boolean':
      return { type: 'boolean' };
    case 'time':
      return { type: 'string', format: 'date-time' };
    case 'choice':
      return { type: 'string', enum: type.values };
    case 'list':
      return { type: 'array', items: valueSchema(type.item, style), minItems: type.min, maxItems: type.max };
    case 'shape':
      return style.nested(type.shape());
    case 'json':
      return type.root === 'array' ? { type: 'array', items: { type: 'object' } } : { type: 'object' };
  }
}
