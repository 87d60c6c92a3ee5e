import { defineConfig } from 'vite';
import { compression } from 'vite-plugin-compression2';

export default defineConfig({
  resolve: { tsconfigPaths: true },
  plugins: [compression({ algorithms: ['gzip'] })],
  build: {
    outDir: '../dist/web',
    emptyOutDir: true,
    // The content security policy lets fonts come only as files.
    assetsInlineLimit: 0,
    // Mermaid's pieces are large, and load only for a diagram that needs them.
    chunkSizeWarningLimit: 2000,
    reportCompressedSize: false,
    // Libraries say "use client" for server rendering, which this app has none of.
    rolldownOptions: { onLog: (level, log, report) => log.code === 'MODULE_LEVEL_DIRECTIVE' || report(level, log) },
  },
  server: { proxy: { '/graphql': { target: process.env.THROUGHLINE_URL ?? 'http://127.0.0.1:4600', ws: true } } },
});
