import {
  IconAlertTriangle,
  IconCircleCheck,
  IconCircleX,
  IconInfoCircle,
  IconPlayerPause,
} from '@tabler/icons-react';
import type { AriaRole, ReactNode } from 'react';
import type { Variant } from './tag.tsx';

const ICONS = {
  success: IconCircleCheck,
  error: IconCircleX,
  warning: IconAlertTriangle,
  info: IconInfoCircle,
  neutral: IconPlayerPause,
};

interface CalloutProps {
  variant: Variant;
  title?: string;
  ariaRole?: AriaRole;
  action?: ReactNode;
  children?: ReactNode;
}

export function Callout({ variant, title, ariaRole, action, children }: CalloutProps) {
  const Icon = ICONS[variant];
  return (
    <div className="callout" data-color-variant={variant} role={ariaRole}>
      <Icon size={18} aria-hidden />
      <div>
        {title && <strong>{title}</strong>}
        {children}
      </div>
      {action}
    </div>
  );
}
