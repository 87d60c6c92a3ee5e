// The rulebook and the shared catalog are markdown files that ship in the package, each named for its slug.
import { readdirSync, readFileSync } from 'node:fs';
import { parse } from 'yaml';

export interface Guide {
  slug: string;
  title: string;
  body: string;
}

export interface CatalogGuide extends Guide {
  summary: string;
}

export interface ScenarioPlan {
  collect: string[];
  estimatedSteps: number;
  estimatedQuestions?: number;
  uses?: string[];
}

const GUIDES = new URL('../../../guides/', import.meta.url);
const FRONT_MATTER = /^---\r?\n(.*?)\r?\n---\r?\n(.*)$/s;
const READING_ORDER = ['overview', 'nodes', 'edges', 'layout', 'style'];

export const RULEBOOK: readonly Guide[] = READING_ORDER.map((slug) => readGuide('rulebook', slug));
export const CATALOG_SKILLS = readFolder<CatalogGuide>('skills');
export const CATALOG_SCENARIOS = readFolder<CatalogGuide & ScenarioPlan>('scenarios');

export function slugsOf(guides: readonly { slug: string }[]): string[] {
  return guides.map((guide) => guide.slug);
}

function readFolder<T extends Guide>(folder: string): readonly T[] {
  const files = readdirSync(new URL(folder, GUIDES)).filter((file) => file.endsWith('.md'));
  return files.toSorted().map((file) => readGuide(folder, file.replace(/\.md$/, '')));
}

function readGuide<T extends Guide>(folder: string, slug: string): T {
  const path = `${folder}/${slug}.md`;
  const [, frontMatter, body] = FRONT_MATTER.exec(readFileSync(new URL(path, GUIDES), 'utf8')) ?? [];
  if (!frontMatter || !body) throw new Error(`guides/${path} needs front matter and a body`);
  return { ...parse(frontMatter), slug, body: body.trim() };
}
