#!/usr/bin/env node
import { enableCompileCache } from 'node:module';

enableCompileCache();
await import('../apps/cli/dist/index.js');
