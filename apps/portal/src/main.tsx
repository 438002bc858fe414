import '@mantine/core/styles.css';
import '@mantine/charts/styles.css';
import '@mantine/notifications/styles.css';
import './styles.css';
import { setNonce } from 'get-nonce';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { Portal } from './shell/portal.tsx';
import { getStyleNonce } from './shell/theme.ts';

// A dialog's scroll lock injects its own style element, which needs the CSP nonce.
setNonce(getStyleNonce());

createRoot(document.getElementById('root')!).render(
  <StrictMode>
    <Portal />
  </StrictMode>,
);
