import { useSyncExternalStore } from 'react';

export const THEMES = { system: 'System theme', light: 'Light', dark: 'Dark' };

const STORED_AS = 'throughline.theme';
const prefersDark = matchMedia('(prefers-color-scheme: dark)');
const changes = new EventTarget();
prefersDark.addEventListener('change', applyTheme);

const chosen = (): string => localStorage.getItem(STORED_AS) ?? 'system';
const isDarkNow = (): boolean => (chosen() === 'system' ? prefersDark.matches : chosen() === 'dark');
// Renders ask the page and not the media query: reading that can use up its change before the event is sent.
const isDarkOnPage = (): boolean => document.documentElement.dataset.theme === 'dark';

export function applyTheme(): void {
  document.documentElement.dataset.theme = isDarkNow() ? 'dark' : 'light';
  changes.dispatchEvent(new Event('change'));
}

export function setTheme(theme: string): void {
  localStorage.setItem(STORED_AS, theme);
  applyTheme();
}

export function useTheme(): { choice: string; isDark: boolean } {
  return { choice: useSyncExternalStore(subscribe, chosen), isDark: useSyncExternalStore(subscribe, isDarkOnPage) };
}

function subscribe(listener: () => void): () => void {
  changes.addEventListener('change', listener);
  return () => changes.removeEventListener('change', listener);
}
