import { useState, type ReactNode } from 'react';
import { Field } from '~/ui';
import { fragmentTypeOf, type FieldValue, type TypeField } from '../content/content';

interface FieldControlProps {
  field: TypeField;
  value: FieldValue;
  onChange(value: FieldValue): void;
}

/** A number or date control would show as empty what it cannot hold, such as a date with a time. */
function inputTypeOf({ type }: TypeField, value: FieldValue): string {
  if (type === 'number' && (value === '' || typeof value === 'number')) return type;
  if (type === 'date' && /^(\d{4}-\d\d-\d\d)?$/.test(String(value))) return type;
  return type === 'url' ? type : 'text';
}

export function FieldControl({ field, value, onChange }: FieldControlProps): ReactNode {
  const [type] = useState(() => inputTypeOf(field, value));
  const [isLong] = useState(() => !!fragmentTypeOf(field) || String(value).includes('\n'));
  const { required } = field;
  return (
    <Field label={required ? `${field.label} (required)` : field.label}>
      {field.type === 'boolean' ? (
        <select
          required={required}
          value={String(value)}
          onChange={({ target }) => onChange(target.value && target.value === 'true')}
        >
          <option value="">Not set</option>
          <option value="true">Yes</option>
          <option value="false">No</option>
          {!['', 'true', 'false'].includes(String(value)) && <option disabled>{value}</option>}
        </select>
      ) : isLong ? (
        <textarea value={String(value)} onChange={({ target }) => onChange(target.value)} />
      ) : (
        <input
          type={type}
          step={type === 'number' ? 'any' : undefined}
          required={required}
          maxLength={2000}
          defaultValue={String(value)}
          onChange={({ target }) => onChange(type === 'number' && target.value ? target.valueAsNumber : target.value)}
        />
      )}
    </Field>
  );
}
