import { gzipSync } from 'node:zlib';
import react from '@vitejs/plugin-react';
import { defaultClientConditions, defineConfig } from 'vite';

/** Precompresses the assets, so that admin-api does not compress them on each request. */
const precompressPlugin = {
  name: 'precompress',
  generateBundle: {
    order: 'post',
    handler(_options, bundle) {
      for (const { fileName, code, source } of Object.values(bundle)) {
        if (!/\.(?:js|css)$/.test(fileName)) continue;
        this.emitFile({ type: 'asset', fileName: `${fileName}.gz`, source: gzipSync(code ?? source) });
      }
    },
  },
};

export default defineConfig({
  // Relative, so that the portal works under any path prefix.
  base: './',
  logLevel: 'warn',
  plugins: [react(), precompressPlugin],
  resolve: { conditions: ['source', ...defaultClientConditions] },
  html: { cspNonce: 'AVISO_NONCE' },
  build: { outDir: 'dist/site', assetsInlineLimit: 0, chunkSizeWarningLimit: 800, license: true },
  server: { proxy: { '/v1': 'http://127.0.0.1:8080' } },
});
