import { useState, type ReactNode } from 'react';
import { Button, Field, Notice } from '~/ui';
import type { NodeType } from '../catalog';
import { fragmentTypeOf, inWords } from '../content/content';
import { DocumentEditor } from './document-editor';
import { drafted, sectionOf, type Draft } from './draft';
import styles from './edit.module.css';
import { FieldControl } from './field-control';

interface NodeFieldsProps {
  /** Undefined for a pointer. */
  type?: NodeType;
  draft: Draft;
  onChange(draft: Draft): void;
  /** Controls that come after the title. */
  children?: ReactNode;
}

/** The controls of a node's form, made from its type. */
export function NodeFields({ type, draft, onChange, children }: NodeFieldsProps): ReactNode {
  const declared = type?.fields ?? [];
  const [givenAtFirst] = useState(Object.keys(draft.fields));
  // Long text belongs in a section, but older nodes hold it in a field.
  const shown = declared.filter((field) => !fragmentTypeOf(field) || givenAtFirst.includes(field.name));
  const strays = Object.entries(draft.fields).filter(
    ([name, value]) => value !== '' && !declared.some((field) => field.name === name),
  );

  function moveToSection(name: string, text: string): void {
    onChange({
      ...draft,
      fields: { ...draft.fields, [name]: '' },
      pieces: [...draft.pieces, drafted(sectionOf(inWords(name), text))],
    });
  }
  return (
    <>
      <Field label="Title (required)">
        <input
          required
          autoFocus
          maxLength={500}
          value={draft.title}
          onChange={({ target }) => onChange({ ...draft, title: target.value })}
        />
      </Field>
      <div className={styles.fields}>
        {children}
        {shown.map((field) => (
          <FieldControl
            key={field.name}
            field={field}
            value={Object.hasOwn(draft.fields, field.name) ? draft.fields[field.name]! : ''}
            onChange={(value) => onChange({ ...draft, fields: { ...draft.fields, [field.name]: value } })}
          />
        ))}
        <Field label="Address">
          <input
            maxLength={2000}
            placeholder="Where the real thing is"
            value={draft.uri}
            onChange={({ target }) => onChange({ ...draft, uri: target.value })}
          />
        </Field>
      </div>
      {type &&
        strays.map(([name, value]) => (
          <Notice key={name} tone="amber">
            <div className="row">
              <span className="grow">
                {inWords(name)} is no longer a field of this type. It holds: {String(value)}
              </span>
              <Button onClick={() => moveToSection(name, String(value))}>Make it a section</Button>
            </div>
          </Notice>
        ))}
      {type && (
        <DocumentEditor
          pieces={draft.pieces}
          required={declared.filter((field) => field.required)}
          onChange={(pieces) => onChange({ ...draft, pieces })}
        />
      )}
    </>
  );
}
