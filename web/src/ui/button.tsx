import { clsx } from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { Link } from 'react-router';
import styles from './button.module.css';

interface Look {
  tone?: 'plain' | 'primary' | 'quiet' | 'danger';
  icon?: LucideIcon;
}

export function Button({
  tone = 'plain',
  icon: Icon,
  className,
  children,
  ...props
}: Look & ComponentProps<'button'>): ReactNode {
  return (
    <button type="button" className={clsx(styles.button, styles[tone], className)} {...props}>
      {Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}

export function LinkButton({
  tone = 'plain',
  icon: Icon,
  className,
  children,
  ...props
}: Look & ComponentProps<typeof Link>): ReactNode {
  return (
    <Link className={clsx(styles.button, styles[tone], className)} {...props}>
      {Icon && <Icon aria-hidden />}
      {children}
    </Link>
  );
}

export function IconButton({
  label,
  className,
  ...props
}: Look & ComponentProps<'button'> & { icon: LucideIcon; label: string }): ReactNode {
  return <Button tone="quiet" aria-label={label} title={label} className={clsx(styles.square, className)} {...props} />;
}
