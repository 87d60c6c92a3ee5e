import { describe, expect, it } from '@jest/globals';
import { readYaml } from './yaml-text.js';

describe('reading YAML', () => {
  it("keeps a template's placeholders as they were typed", () => {
    const [document] = readYaml('date: &day {{date:YYYY-MM-DD}}\nagain: *day\ntags: [{{ topic }}]\nsize: { wide: 2 }');
    expect(document?.value).toEqual({
      date: '{{date:YYYY-MM-DD}}',
      again: '{{date:YYYY-MM-DD}}',
      tags: ['{{ topic }}'],
      size: { wide: 2 },
    });
  });

  it('reports blocks that nest too deeply to be read', () => {
    expect(readYaml(`tags:\n${'- '.repeat(20_000)}web\ntitle: Pay`)).toEqual([
      { line: 1, problem: 'it nests too deeply' },
    ]);
  });
});
