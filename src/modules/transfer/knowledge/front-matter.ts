import { isMapping, type Mapping } from './values.js';
import { readYaml, writeYaml } from './yaml-text.js';

export interface MarkdownFile {
  properties: Mapping;
  /** With Unix line ends. */
  body: string;
  /** Front matter that is not YAML. */
  unreadable?: { text: string; line: number; problem: string };
}

export function readMarkdownFile(saved: string): MarkdownFile {
  const text = saved.replaceAll(/\r\n?/g, '\n');
  const lines = text.split('\n');
  const start = lines.findIndex((line) => line.trim() !== '');
  const end = lines.findIndex((line, index) => index > start && ['---', '...'].includes(line.trimEnd()));
  if (lines[start]?.trimEnd() !== '---' || end < 0) return { properties: {}, body: text };
  const [matter, body] = [lines.slice(start + 1, end).join('\n'), lines.slice(end + 1).join('\n')];
  const [{ line, value, problem } = { line: 0 }] = readYaml(matter);
  if (problem) return { properties: {}, body, unreadable: { text: matter, line: start + 1 + line, problem } };
  // Prose between two horizontal rules is no front matter.
  if (!isMapping(value)) return { properties: {}, body: matter.trim() ? text : body };
  return { properties: value, body };
}

export function writeMarkdownFile(properties: Mapping, body = ''): string {
  return `---\n${writeYaml(properties)}---\n${body && `\n${body}\n`}`;
}
